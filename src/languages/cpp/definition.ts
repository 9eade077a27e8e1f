import { SHIFTS } from "../../parsers/cut-operators.js";
import { between, NO_WRAPPER } from "../../parsers/source-language.js";
import type { Language } from "../language.js";
import { docs, IN_FUNCTION, INCLUDES } from "../shared/c-family/source.js";
import { classNameFor } from "../shared/class-wrappers.js";
import { srcml } from "./srcml.js";
import { treeSitter } from "./tree-sitter.js";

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
  docs,
  parsers: { tree_sitter: treeSitter, srcml },
  missingParsers: ["fuzzy"],
};
