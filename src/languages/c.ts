import { SHIFTS } from "./cut-operators.js";
import { AS_IT_IS, between, type Language } from "./language.js";

export const INCLUDES = /^[ \t]*#\s?include/m;
export const IN_FUNCTION = between("void run() { {}", "{} }");

export const c: Language = {
  name: "c",
  extensions: [".c", ".h"],
  keywords: `auto break case char const continue default do double else enum extern float for goto if inline int long
    register restrict return short signed sizeof static struct switch typedef union unsigned void volatile while`,
  keepsErrors: true,
  cutOperators: ["->", "...", ...SHIFTS],
  wrappers: (text) => (INCLUDES.test(text) ? [AS_IT_IS] : [AS_IT_IS, IN_FUNCTION]),
};
