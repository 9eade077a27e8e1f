import type { FunctionRule, SyntaxTable, TypeSelector } from "../../parsers/syntax-table.js";
import type { TreeNode } from "../../tree/tree.js";
import { descend, ifConstructor, isPlainString } from "./shared-rules.js";

/** Reads the text, since a selector would take a leaf's token, which is unspaced for a string and absent for `()`. */
function annotationAt(field: string): TypeSelector {
  return {
    spell(node) {
      const annotation = node.child(field);
      if (!annotation) return null;
      const comments = annotation.subtree().filter(({ type }) => type === "Comment");
      return comments.reduce((spelling, { text }) => spelling.replace(text, " "), annotation.text);
    },
  };
}

function statementsOf(definition: TreeNode): TreeNode[] {
  return definition.child("body")?.children ?? [];
}

function docstring(definition: TreeNode): TreeNode | undefined {
  const [statement] = statementsOf(definition);
  const isConstant = statement.type === "Expr" && statement.child("value")?.type === "Constant:str";
  return isConstant && isPlainString(statement) ? statement : undefined;
}

const definition: FunctionRule = {
  name: "@name",
  parameters: "@args/arg",
  returnType: annotationAt("returns"),
  modifiers: "async",
  annotations: ({ children }) =>
    children
      .filter(({ field }) => field === "decorator_list")
      .map((decorator) => descend(decorator, (node) => node.child("func"))),
  body: "@body",
  isConstructor: (node) => ifConstructor(node.child("name")),
  doc: docstring,
  filler: (node) => statementsOf(node).filter(({ type, text }) => type === "Pass" || text === "..."),
};

export const pythonAst: SyntaxTable = {
  functions: { FunctionDef: definition, AsyncFunctionDef: definition },
  parameters: { arg: { name: "@arg", type: annotationAt("annotation") } },
  enclosing: { ClassDef: { kind: "class", name: "@name" } },
  comments: ["Comment"],
  unparsed: ["format"],
};
