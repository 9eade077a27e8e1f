// What the tables of Python's three parsers have in common, so that they describe a function alike.
import type { TreeNode } from "../../tree/tree.js";

export function ifConstructor(name: TreeNode | undefined): TreeNode | undefined {
  return name?.token === "__init__" ? name : undefined;
}

/** Bytes and f-strings are no docstrings. */
export function isPlainString({ tree, index }: TreeNode): boolean {
  return /^[ru]?["']/i.test(tree.text.slice(tree.start[index], tree.start[index] + 2));
}

/** Takes `step` for as long as it leads somewhere. */
export function descend(from: TreeNode, step: (node: TreeNode) => TreeNode | undefined): TreeNode {
  let node = from;
  for (let inner = step(node); inner; inner = step(node)) node = inner;
  return node;
}
