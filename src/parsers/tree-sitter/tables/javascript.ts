import type { Grammar } from "../grammar.js";

export const javascript: Grammar = {
  packageName: "tree-sitter-javascript",
  wasmFile: "tree-sitter-javascript.wasm",
  table: { functions: {} },
};
