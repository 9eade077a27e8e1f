import type { TreeSitterGrammar } from "../../parsers/tree-sitter/grammar.js";

export const respell: TreeSitterGrammar["respell"] = undefined;
