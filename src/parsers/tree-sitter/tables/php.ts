import type { Grammar } from "../grammar.js";

export const php: Grammar = {
  packageName: "tree-sitter-php",
  member: "php",
  wasmFile: "tree-sitter-php.wasm",
  table: { functions: {} },
};
