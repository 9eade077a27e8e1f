// Ways through a tree, for the hooks of syntax tables, for renaming rules and for rewrites.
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

/** The sibling on that side, past any comments. */
export function partBeside(node: TreeNode, side: "before" | "after"): TreeNode | undefined {
  const step = side === "before" ? previousSibling : nextSibling;
  let beside = step(node);
  while (beside?.type.endsWith("comment")) beside = step(beside);
  return beside;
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

/** Under tree-sitter, a node's children without the comments. */
export function partsOf(node: TreeNode): TreeNode[] {
  return node.children.filter(({ type }) => !type.endsWith("comment"));
}

/** The items of a list in brackets, without the brackets and commas. */
export function itemsOf(node: TreeNode): TreeNode[] {
  return partsOf(node)
    .slice(1, -1)
    .filter(({ type }) => type !== ",");
}

/** The child in a field that the grammar requires. */
export function part(node: TreeNode, field: string): TreeNode {
  return node.child(field) as TreeNode;
}

export function enclosing(node: TreeNode, types: RegExp): TreeNode | undefined {
  for (let above = node.parent; above; above = above.parent) if (types.test(above.type)) return above;
  return undefined;
}

/** Whether `inner` is in the subtree. A node holds itself. */
export function holds({ tree, index }: TreeNode, inner: TreeNode): boolean {
  return inner.index >= index && inner.index < index + tree.size[index];
}

export function withoutParentheses(node: TreeNode): TreeNode {
  while (node.type === "parenthesized_expression") [node] = itemsOf(node);
  return node;
}

/** A node's text without any white space. */
export function compactText(node: TreeNode | undefined): string {
  return node?.text.replace(/\s+/g, "") ?? "";
}
