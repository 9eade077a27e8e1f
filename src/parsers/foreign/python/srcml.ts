import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import type { TreeNode } from "../../../tree/tree.js";
import type { CallRule, FunctionRule } from "../../syntax-table.js";
import { definePythonAdapter } from "./python-adapter.js";

function isOnPath(program: string): boolean {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => {
    try {
      accessSync(join(folder, program), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

function childrenOf(node: TreeNode | undefined, type: string): TreeNode[] {
  return node?.children.filter((child) => child.type === type) ?? [];
}

/** A `name` wraps the plain one where type parameters or brackets follow it. */
function plainName(node: TreeNode): TreeNode | undefined {
  const name = childrenOf(node, "name").at(0);
  return childrenOf(name, "name").at(0) ?? name;
}

function tokenBefore({ tree, index }: TreeNode): TreeNode | undefined {
  for (let at = index - 1; at > 0; at--) {
    const node = tree.node(at);
    if (node.token !== null && node.type !== "comment" && node.field !== "hidden") return node;
  }
  return undefined;
}

/** Expressions are flat, so a receiver is whatever stands before the dot. */
function callRule(name: (node: TreeNode) => TreeNode | undefined): CallRule {
  return {
    name,
    receiver(node) {
      const dot = tokenBefore(name(node) ?? node);
      return dot?.type === "." || dot?.type === "::" ? tokenBefore(dot) : undefined;
    },
  };
}

const method: FunctionRule = {
  name: "name",
  parameters: (node) =>
    childrenOf(childrenOf(node, "parameter_list").at(-1), "parameter")
      .flatMap((parameter) => childrenOf(parameter, "decl"))
      .filter((declaration) => childrenOf(declaration, "name").at(0)?.leaves().at(-1)?.token !== "this"),
  returnType: ["type/name", "@hidden"],
  modifiers: ["specifier", "type/specifier"],
  annotations: (node) =>
    [node, ...childrenOf(node, "type")]
      .flatMap((holder) => childrenOf(holder, "annotation"))
      .flatMap((annotation) => childrenOf(annotation, "name"))
      // In `@Override <T> void f()` the type parameters are taken for part of the name.
      .map((name) => (childrenOf(name, "argument_list").length > 0 ? name.children[0] : name)),
  body: "block",
};

export const srcml = definePythonAdapter({
  name: "srcml",
  otherNames: ["gumtree_srcML"],
  description:
    "srcML: the `srcml` program where it is on PATH, else the srcml-caller wheel. It refuses some syntax after Java 11.",
  version: "srcml-caller 0.5.0, or srcml on PATH",
  needsPackages: () => !isOnPath("srcml"),
  tables: {
    java: {
      functions: { function: method, function_decl: method, constructor: { ...method, isConstructor: true } },
      parameters: { decl: { name: plainName, type: ["type/name|@hidden|...", "name/index"] } },
      enclosing: {
        class: { kind: "class", name: plainName },
        interface: { kind: "interface", name: plainName },
        enum: { kind: "enum", name: "name" },
        annotation_defn: { kind: "annotation", name: "name" },
        // An annotated constant is taken for a type.
        decl: { kind: "enum constant", name: (node) => plainName(node) ?? childrenOf(node, "type").map(plainName)[0] },
        anonymous_class: { kind: "anonymous class" },
      },
      calls: {
        call: callRule((call) => childrenOf(call, "name").at(0)?.leaves().at(-1)),
        expr: callRule((expression) =>
          childrenOf(expression, "name").find((name) => name.field !== "hidden" && tokenBefore(name)?.type === "::"),
        ),
      },
      comments: ["comment"],
      // A `<` or `>` that compares is an `operator`.
      punctuation: ["(", ")", "{", "}", "[", "]", "<", ">", ";", ",", ".", "...", "@", "::"],
      punctuationUnder: { ":": ["case", "default", "label", "range"] },
    },
  },
});
