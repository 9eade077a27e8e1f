import type { CallRule, SyntaxTable } from "../../parsers/syntax-table.js";
import type { TreeNode } from "../../tree/tree.js";
import { childOf, childrenOf } from "./nodes.js";

/** A `name` wraps the plain one where type parameters or brackets follow it. */
export function plainName(node: TreeNode): TreeNode | undefined {
  const name = childOf(node, "name");
  return childOf(name, "name") ?? name;
}

export function tokenBefore({ tree, index }: TreeNode): TreeNode | undefined {
  for (let at = index - 1; at > 0; at--) {
    const node = tree.node(at);
    if (node.token !== null && node.type !== "comment" && node.field !== "hidden") return node;
  }
  return undefined;
}

/** Expressions are flat, so a receiver is whatever stands before the dot. */
export function callRule(name: (node: TreeNode) => TreeNode | undefined): CallRule {
  return {
    name,
    receiver(node) {
      const dot = tokenBefore(name(node) ?? node);
      return dot?.type === "." || dot?.type === "::" ? tokenBefore(dot) : undefined;
    },
  };
}

/** The last part of a name such as `a::b<T>::c<U>`, which is `c`. An operator's name stays whole. */
export function lastName(name: TreeNode): TreeNode {
  let last = name;
  while (!last.isLeaf && last.children[0].type !== "'operator'") {
    const inner = childrenOf(last, "name").at(-1);
    if (!inner) break;
    last = inner;
  }
  return last;
}

const calledName = (call: TreeNode): TreeNode | undefined => childrenOf(call, "name").map(lastName).at(0);

function receiver(call: TreeNode): TreeNode | undefined {
  let dot = tokenBefore(calledName(call) ?? call);
  if (dot?.token === "template") dot = tokenBefore(dot);
  if (!dot || ![".", "->", "::"].includes(dot.type)) return undefined;
  const before = tokenBefore(dot);
  // `::f()` has none.
  if (dot.type === "::" && dot.parent?.children[0].index === dot.index) return undefined;
  return dot.parent?.text.startsWith("(*this).") && before?.type === ")" ? tokenBefore(before) : before;
}

/** srcML's table for C, C++ and C#. A `<` or `>` that compares is an `operator`, except among a macro's arguments. */
export const cFamily: Omit<SyntaxTable, "functions"> = {
  calls: { call: { name: calledName, receiver } },
  comments: ["comment"],
  punctuation: ["(", ")", "{", "}", "[", "]", ";", ",", ".", "...", "::", "->"],
  punctuationUnder: {
    "<": ["argument_list", "parameter_list"],
    ">": ["argument_list", "parameter_list"],
    ":": "case default label range public protected private super_list member_init_list where attribute argument".split(
      " ",
    ),
  },
};
