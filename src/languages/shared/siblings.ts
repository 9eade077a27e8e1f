// For hooks that look beside a node. Listing the parent's children for each of them would take quadratic time.
import type { TreeNode } from "../../tree/tree.js";

export function previousSibling({ tree, index }: TreeNode): TreeNode | undefined {
  const parent = tree.parent[index];
  let node = index - 1;
  while (node > parent && tree.parent[node] !== parent) node = tree.parent[node];
  return node > parent ? tree.node(node) : undefined;
}

export function nextSibling({ tree, index }: TreeNode): TreeNode | undefined {
  const next = index + tree.size[index];
  return tree.parent[next] === tree.parent[index] ? tree.node(next) : undefined;
}

/** The nodes of one type that stand right before `node`, with only comments between, in source order. */
export function precedingRun(node: TreeNode, type: string): TreeNode[] {
  const run: TreeNode[] = [];
  for (let before = previousSibling(node); before; before = previousSibling(before)) {
    if (before.type === type) run.push(before);
    else if (!before.type.endsWith("comment")) break;
  }
  return run.reverse();
}
