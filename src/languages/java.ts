import { SHIFTS } from "./cut-operators.js";
import { between, type Language } from "./language.js";
import { memberWrappers } from "./members.js";

export const java: Language = {
  name: "java",
  extensions: [".java"],
  cutOperators: ["->", "::", "...", ...SHIFTS],
  // Spoon binds a snippet's names to the wrapper's members, so those have names that no code uses.
  wrappers: (text) =>
    memberWrappers(text, {
      heading: /^[ \t]*(?:package|import)\s/m,
      members: (name) =>
        [`class ${name}`, "interface Snippet"].map((type) =>
          between(`${type} { int $first$ = 0;`, "int $last$ = 0; }"),
        ),
      statements: between("class Snippet { void $run$() { {}", "{} } }"),
    }),
};
