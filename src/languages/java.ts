import { SHIFTS } from "./cut-operators.js";
import { between, type Language } from "./language.js";
import { memberWrappers } from "./members.js";

export const java: Language = {
  name: "java",
  extensions: [".java"],
  keywords: `abstract assert boolean break byte case catch char class const continue default do double else enum
    extends final finally float for goto if implements import instanceof int interface long native new
    package private protected public return short static strictfp super switch synchronized this throw
    throws transient try void volatile while`,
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
