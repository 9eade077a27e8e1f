import type { Grammar } from "../grammar.js";

export const cpp: Grammar = {
  packageName: "tree-sitter-cpp",
  wasmFile: "tree-sitter-cpp.wasm",
  table: { functions: {} },
};
