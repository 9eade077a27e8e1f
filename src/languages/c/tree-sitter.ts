import type { TreeSitterGrammar } from "../../parsers/tree-sitter/grammar.js";
import { COLON_PARENTS, declarationRules, PUNCTUATION } from "../shared/c-family/tree-sitter.js";

export const treeSitter: TreeSitterGrammar = {
  packageName: "tree-sitter-c",
  wasmFile: "tree-sitter-c.wasm",
  table: {
    ...declarationRules("c"),
    calls: { call_expression: { name: "identifier@function" } },
    comments: ["comment"],
    strings: ["string_literal", "char_literal"],
    punctuation: [...PUNCTUATION, "->"],
    punctuationUnder: { ":": COLON_PARENTS },
  },
};
