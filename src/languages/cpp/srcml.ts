import type { EnclosingRule, SyntaxTable } from "../../parsers/syntax-table.js";
import { declarationRules } from "../shared/c-family/srcml.js";
import { cFamily } from "../shared/srcml.js";

const named = (kind: string): EnclosingRule => ({ kind, name: "name[-1]" });

export const srcml: SyntaxTable = {
  ...cFamily,
  ...declarationRules("cpp"),
  enclosing: { class: named("class"), struct: named("struct"), union: named("union"), namespace: named("namespace") },
  ownReceivers: ["this"],
};
