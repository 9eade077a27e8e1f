import type { FunctionRule, SyntaxTable } from "../../parsers/syntax-table.js";
import { childOf, childrenOf } from "../shared/nodes.js";
import { delimiters, plainName } from "../shared/srcml.js";

const method: FunctionRule = {
  name: "name",
  parameters: (node) =>
    childrenOf(childrenOf(node, "parameter_list").at(-1), "parameter")
      .flatMap((parameter) => childrenOf(parameter, "decl"))
      .filter((declaration) => childOf(declaration, "name")?.leaves().at(-1)?.token !== "this"),
  returnType: ["type/name", "@hidden"],
  modifiers: ["specifier", "type/specifier"],
  annotations: (node) =>
    [node, ...childrenOf(node, "type")]
      .flatMap((holder) => childrenOf(holder, "annotation"))
      .flatMap((annotation) => childrenOf(annotation, "name"))
      // In `@Override <T> void f()` the type parameters are taken for part of the name.
      .map((name) => (childOf(name, "argument_list") ? name.children[0] : name)),
  body: "block",
};

export const srcml: SyntaxTable = {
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
  comments: ["comment"],
  ...delimiters("."),
};
