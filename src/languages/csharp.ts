import { AS_IT_IS, between, type Language } from "./language.js";
import { memberWrappers } from "./members.js";

export const csharp: Language = {
  name: "cs",
  otherNames: ["c#", "csharp"],
  extensions: [".cs"],
  cutOperators: ["=>"],
  wrappers(text) {
    if (/^[ \t]*(?:namespace\s|(?:global )?using (?:static )?[\w.]+;)/m.test(text)) return [AS_IT_IS];
    return memberWrappers(text, {
      members: (name) => [between(`class ${name} { int a;`, "int z; }")],
      statements: between("class Snippet { async void Run() { {}", "{} } }"),
    });
  },
};
