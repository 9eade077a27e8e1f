import type { Grammar } from "../grammar.js";

export const ruby: Grammar = {
  packageName: "tree-sitter-ruby",
  wasmFile: "tree-sitter-ruby.wasm",
  table: { functions: {} },
};
