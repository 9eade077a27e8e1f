import type { Grammar } from "../grammar.js";

export const python: Grammar = {
  packageName: "tree-sitter-python",
  wasmFile: "tree-sitter-python.wasm",
  table: { functions: {} },
};
