import { SHIFTS } from "./cut-operators.js";
import { AS_IT_IS, between, type Language } from "./language.js";

export const INCLUDES = /^[ \t]*#\s?include/m;
export const IN_FUNCTION = between("void run() { {}", "{} }");

export const c: Language = {
  name: "c",
  extensions: [".c", ".h"],
  keepsErrors: true,
  cutOperators: ["->", "...", ...SHIFTS],
  wrappers: (text) => (INCLUDES.test(text) ? [AS_IT_IS] : [AS_IT_IS, IN_FUNCTION]),
};
