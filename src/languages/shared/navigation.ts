// Ways through a tree for the hooks of syntax tables, under any parser.
import type { TreeNode } from "../../tree/tree.js";

export function childOf(node: TreeNode | null | undefined, type: string): TreeNode | undefined {
  return node?.children.find((child) => child.type === type);
}

export function childrenOf(node: TreeNode | null | undefined, type: string): TreeNode[] {
  return node?.children.filter((child) => child.type === type) ?? [];
}

/** Does not list the parent's children, which would take quadratic time over all siblings. */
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
