import type { TreeSitterGrammar } from "../../parsers/tree-sitter/grammar.js";
import { FLAT, PUNCTUATION, PUNCTUATION_UNDER } from "../shared/c-family/delimiters.js";
import { findMisreadings } from "../shared/c-family/respelling/misreadings.js";
import { declarationRules } from "../shared/c-family/tree-sitter.js";
import { respell } from "./respellings.js";

export const treeSitter: TreeSitterGrammar = {
  packageName: "tree-sitter-c",
  wasmFile: "tree-sitter-c.wasm",
  respell,
  findInvalid: findMisreadings,
  table: {
    ...declarationRules("c"),
    comments: ["comment"],
    strings: ["string_literal", "char_literal"],
    unparsed: ["preproc_arg"],
    punctuation: PUNCTUATION,
    punctuationUnder: PUNCTUATION_UNDER,
    meaningful: FLAT,
  },
};
