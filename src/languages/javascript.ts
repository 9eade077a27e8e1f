import { AS_IT_IS, between, type Language } from "./language.js";

export const javascript: Language = {
  name: "js",
  otherNames: ["javascript", "jsx"],
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  keywords: `await break case catch class const continue debugger default delete do else enum export extends false
    finally for function if implements import in instanceof interface let new null package private protected
    public return static super switch this throw true try typeof var void while with yield`,
  wrappers(text) {
    if (/^(?:import|export)\b/m.test(text)) return [AS_IT_IS];
    return [AS_IT_IS, between("class Snippet { a() {}", "z() {} }"), between("({ a,", "})")];
  },
};
