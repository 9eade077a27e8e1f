// What the tables of Python's three parsers have in common, so that they describe a function alike.
import type { Selector } from "../../parsers/syntax-table.js";
import type { TreeNode } from "../../tree/tree.js";

export const OWN_RECEIVERS: readonly string[] = ["self", "cls", "super"];

export function ifConstructor(name: TreeNode | undefined): TreeNode | undefined {
  return name?.token === "__init__" ? name : undefined;
}

/** The receiver of a call, by the fields that hold a callee and its object. For `super(Base, self).f()`, it is `super`. */
export function receiverAt(calleeField: string, objectField: string): Selector {
  return (call) => {
    const object = call.child(calleeField)?.child(objectField);
    const callee = object?.child(calleeField);
    return callee?.token === "super" ? callee : object;
  };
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
