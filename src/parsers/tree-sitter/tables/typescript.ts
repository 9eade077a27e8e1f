import type { Grammar } from "../grammar.js";

export const typescript: Grammar = {
  packageName: "tree-sitter-typescript",
  member: "typescript",
  wasmFile: "tree-sitter-typescript.wasm",
  table: { functions: {} },
};
