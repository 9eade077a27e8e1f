import type { Grammar } from "../grammar.js";

export const c: Grammar = { packageName: "tree-sitter-c", wasmFile: "tree-sitter-c.wasm", table: { functions: {} } };
