import { between, NO_WRAPPER, SHIFTS } from "../../parsers/source-language.js";
import type { EnclosingRule, SyntaxTable } from "../../parsers/syntax-table.js";
import type { Language } from "../language.js";
import { cHeads } from "../shared/typed-heads.js";
import { docs, IN_FUNCTION, INCLUDES } from "../shared/c-family/source.js";
import { declarationRules } from "../shared/c-family/srcml.js";
import { classNameFor } from "../shared/class-wrappers.js";
import { cFamily } from "../shared/srcml.js";
import { treeSitter } from "./tree-sitter.js";
import { mentions } from "./mentions.js";

const named = (kind: string): EnclosingRule => ({ kind, name: "name[-1]" });

const srcml: SyntaxTable = {
  ...cFamily,
  ...declarationRules("cpp"),
  enclosing: { class: named("class"), struct: named("struct"), union: named("union"), namespace: named("namespace") },
};

export const cpp: Language = {
  name: "cpp",
  title: "C++",
  otherNames: ["c++"],
  extensions: [".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h"],
  keepsErrors: true,
  cutOperators: ["->", "::", "...", ...SHIFTS],
  *wrappers(text) {
    yield NO_WRAPPER;
    if (!INCLUDES.test(text)) yield* [between(`struct ${classNameFor(text)} { int a;`, "int z; };"), IN_FUNCTION];
  },
  heads: cHeads,
  conversionName: "operator",
  mentions,
  docs,
  parsers: { tree_sitter: treeSitter, srcml },
  scopes: () => import("./scopes.js"),
  flow: () => import("./flow.js"),
  renaming: () => import("./renaming.js"),
  missingParsers: ["fuzzy"],
};
