import { TreeBuilder } from "./builder.js";
import { NO_TOKEN, SOURCE_TOKEN, type Tree } from "./tree.js";

/** The type of the leaf that takes over an inner node's token. */
const GENERATED_TYPE = "<G>";

/**
 * Collapses each chain of single-child nodes (a bamboo), with the leaf that ends it if one does, into one node
 * whose type is theirs joined by `|`. It has the range and field of the chain's first node.
 */
export function compress(tree: Tree): Tree {
  const { type, field, parent, size, start, end, token } = tree;
  const { types } = tree.names;
  const builder = new TreeBuilder(tree.text, tree.names, tree.nodeCount);
  const copies = new Int32Array(tree.nodeCount);

  // An inner node's token counts as a child, so such a node is never part of a run.
  const isBamboo = (node: number): boolean =>
    size[node] > 1 && size[node + 1] === size[node] - 1 && token[node] === NO_TOKEN;

  for (let first = 0; first < tree.nodeCount; first++) {
    let last = first;
    let joined = tree.typeOf(first);
    while (isBamboo(last) && (size[last + 1] === 1 || isBamboo(last + 1))) joined += `|${tree.typeOf(++last)}`;

    let leafToken = NO_TOKEN;
    if (size[last] === 1) {
      const hasMoved = token[last] === SOURCE_TOKEN && (start[last] !== start[first] || end[last] !== end[first]);
      leafToken = hasMoved ? builder.sideToken(tree.textOf(last)) : builder.sameToken(tree, last);
    }
    const above = first === 0 ? -1 : copies[parent[first]];
    const runType = last === first ? type[first] : types.intern(joined);
    copies[last] = builder.add(above, runType, field[first], start[first], end[first], leafToken);
    if (size[last] > 1 && token[last] !== NO_TOKEN) {
      builder.add(copies[last], types.intern(GENERATED_TYPE), 0, start[last], end[last], builder.sameToken(tree, last));
    }
    first = last;
  }
  return builder.finish();
}
