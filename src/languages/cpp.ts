import { IN_FUNCTION, INCLUDES } from "./c.js";
import { SHIFTS } from "./cut-operators.js";
import { AS_IT_IS, between, type Language } from "./language.js";
import { classNameFor } from "./members.js";

export const cpp: Language = {
  name: "cpp",
  otherNames: ["c++"],
  extensions: [".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h"],
  keepsErrors: true,
  cutOperators: ["->", "::", "...", ...SHIFTS],
  *wrappers(text) {
    yield AS_IT_IS;
    if (!INCLUDES.test(text)) yield* [between(`struct ${classNameFor(text)} { int a;`, "int z; };"), IN_FUNCTION];
  },
};
