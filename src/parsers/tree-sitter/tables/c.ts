import type { Grammar } from "../grammar.js";
import { declarationRules } from "./declarators.js";

/** The line break is the one that ends a preprocessor condition. */
export const PUNCTUATION = ["(", ")", "{", "}", "[", "]", "[[", "]]", ";", ",", ".", "...", "::", "\n"];

export const COLON_PARENTS = [
  "case_statement",
  "labeled_statement",
  "bitfield_clause",
  "enum_specifier",
  "initializer_pair",
  "generic_expression",
  "gnu_asm_output_operand_list",
  "gnu_asm_input_operand_list",
  "gnu_asm_clobber_list",
  "gnu_asm_goto_list",
];

export const c: Grammar = {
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
