import { AS_IT_IS, between, type Language } from "./language.js";
import { memberWrappers } from "./members.js";

export const java: Language = {
  name: "java",
  extensions: [".java"],
  cutOperators: ["->", "::", "..."],
  wrappers(text) {
    if (/^[ \t]*(?:package|import)\s/m.test(text)) return [AS_IT_IS];
    return memberWrappers(text, {
      members: (name) =>
        [`class ${name}`, "interface Snippet"].map((type) => between(`${type} { int a = 0;`, "int z = 0; }")),
      statements: between("class Snippet { void run() { {}", "{} } }"),
    });
  },
};
