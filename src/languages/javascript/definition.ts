import type { Language } from "../language.js";
import { whyCompiled } from "../shared/javascript-family/compiled.js";
import { javascriptHeads } from "../shared/javascript-family/heads.js";
import { docs, wrappers } from "../shared/javascript-family/source.js";
import { table } from "../shared/javascript-family/tree-sitter.js";
import { mentions } from "./mentions.js";
import { whyMinified } from "./minified.js";
import { respell } from "./respellings.js";

export const javascript: Language = {
  name: "js",
  title: "JavaScript",
  otherNames: ["javascript", "jsx"],
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  keywords: `await break case catch class const continue debugger default delete do else enum export extends false
    finally for function if implements import in instanceof interface let new null package private protected
    public return static super switch this throw true try typeof var void while with yield`,
  wrappers,
  heads: javascriptHeads,
  mentions,
  docs,
  machineSigns: { whyMinified, whyCompiled },
  parsers: {
    tree_sitter: { packageName: "tree-sitter-javascript", wasmFile: "tree-sitter-javascript.wasm", respell, table },
  },
  missingParsers: ["antlr"],
  scopes: () => import("../shared/javascript-family/scopes.js"),
  flow: () => import("../shared/javascript-family/flow.js"),
  renaming: () => import("../shared/javascript-family/renaming.js"),
};
