import { SHIFTS } from "./cut-operators.js";
import { between, type Language } from "./language.js";
import { memberWrappers } from "./members.js";

export const csharp: Language = {
  name: "cs",
  otherNames: ["c#", "csharp"],
  extensions: [".cs"],
  cutOperators: ["=>", ...SHIFTS],
  wrappers: (text) =>
    memberWrappers(text, {
      heading: /^[ \t]*(?:namespace\s|(?:global )?using (?:static )?[\w.]+;)/m,
      members: (name) => [between(`class ${name} { int a;`, "int z; }")],
      statements: between("class Snippet { async void Run() { {}", "{} } }"),
    }),
};
