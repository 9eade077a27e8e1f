import { withRoom } from "../core/int-arrays.js";
import { TreeBuilder } from "./builder.js";
import { MASKED_TOKEN, SOURCE_TOKEN, type Tree } from "./tree.js";

/** What a projection does with a node. */
export const KEEP = 0;
/** The node and all below it go. */
export const DROP = 1;
/** The node becomes a leaf whose token is its text. */
export const COLLAPSE = 2;

let copyOf: Int32Array = new Int32Array(1024);

/**
 * Copies the subtree at `root`, applying one action for each node of `tree`. The root is never dropped. A node that
 * loses all its children becomes a leaf with no token. Each of `masked`, ascending, becomes a METHOD_NAME leaf.
 */
export function project(tree: Tree, root: number, actions: Uint8Array, masked: readonly number[] = []): Tree {
  const builder = new TreeBuilder(tree.text, tree.names, tree.size[root]);
  copyOf = withRoom(copyOf, tree.size[root]);
  copyNodes(tree, root, actions, masked, builder);
  return builder.finish();
}

function copyNodes(
  tree: Tree,
  root: number,
  actions: Uint8Array,
  masked: readonly number[],
  builder: TreeBuilder,
): void {
  const { type, field, parent, size, start, end } = tree;
  const copies = copyOf;
  const last = root + size[root];
  for (let node = root, nextMask = 0; node < last;) {
    if (actions[node] === DROP && node !== root) {
      node += size[node];
      continue;
    }
    while (nextMask < masked.length && masked[nextMask] < node) nextMask++;
    const isMasked = nextMask < masked.length && masked[nextMask] === node;
    const isCollapsed = actions[node] === COLLAPSE;
    const token = isMasked ? MASKED_TOKEN : isCollapsed ? SOURCE_TOKEN : builder.sameToken(tree, node);
    const above = node === root ? -1 : copies[parent[node] - root];
    copies[node - root] = builder.add(above, type[node], field[node], start[node], end[node], token);
    node += isMasked || isCollapsed ? size[node] : 1;
  }
}
