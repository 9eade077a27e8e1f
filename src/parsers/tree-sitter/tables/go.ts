import type { Grammar } from "../grammar.js";

export const go: Grammar = { packageName: "tree-sitter-go", wasmFile: "tree-sitter-go.wasm", table: { functions: {} } };
