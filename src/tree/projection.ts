import { withRoom } from "../core/int-arrays.js";
import { TreeBuilder } from "./builder.js";
import { MASKED_TOKEN, SOURCE_TOKEN, type Tree } from "./tree.js";

/** What a projection does with a node. */
export const KEEP = 0;
/** The node and all below it go. */
export const DROP = 1;
/** The node becomes a leaf whose token is its text. */
export const COLLAPSE = 2;
/** The node becomes a leaf whose token is METHOD_NAME. */
export const MASK = 3;

let copyOf: Int32Array = new Int32Array(1024);

/**
 * Copies the subtree at `root`, applying one action for each node of `tree`. The root is never dropped. A node that
 * loses all its children becomes a leaf with no token.
 */
export function project(tree: Tree, root: number, actions: Uint8Array): Tree {
  const { type, field, parent, size, start, end } = tree;
  const builder = new TreeBuilder(tree.text, tree.names, size[root]);
  const copies = (copyOf = withRoom(copyOf, size[root]));
  const last = root + size[root];
  for (let node = root; node < last;) {
    const action = node === root && actions[node] === DROP ? KEEP : actions[node];
    if (action !== DROP) {
      const token = action === KEEP ? builder.sameToken(tree, node) : action === MASK ? MASKED_TOKEN : SOURCE_TOKEN;
      const above = node === root ? -1 : copies[parent[node] - root];
      copies[node - root] = builder.add(above, type[node], field[node], start[node], end[node], token);
    }
    node += action === KEEP ? 1 : size[node];
  }
  return builder.finish();
}
