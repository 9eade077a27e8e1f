import { c } from "./languages/c.js";
import { csharp } from "./languages/csharp.js";
import { java } from "./languages/java.js";
import { javascript } from "./languages/javascript.js";
import { python } from "./languages/python.js";
import type { ScopeRules } from "./rules.js";

/** By language, for the trees of tree-sitter. */
export const scopeRules: Readonly<Record<string, ScopeRules | undefined>> = {
  java,
  py: python,
  js: javascript,
  cs: csharp,
  c,
};
