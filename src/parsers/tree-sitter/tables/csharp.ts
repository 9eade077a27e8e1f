import type { Grammar } from "../grammar.js";

export const csharp: Grammar = {
  packageName: "tree-sitter-c-sharp",
  wasmFile: "tree-sitter-c_sharp.wasm",
  table: { functions: {} },
};
