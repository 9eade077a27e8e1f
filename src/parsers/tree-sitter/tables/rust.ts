import type { Grammar } from "../grammar.js";

export const rust: Grammar = {
  packageName: "tree-sitter-rust",
  wasmFile: "tree-sitter-rust.wasm",
  table: { functions: {} },
};
