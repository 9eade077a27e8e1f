import { AS_IT_IS, between, type Language } from "./language.js";

export const javascript: Language = {
  name: "js",
  otherNames: ["javascript", "jsx"],
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  wrappers(text) {
    if (/^(?:import|export)\b/m.test(text)) return [AS_IT_IS];
    return [AS_IT_IS, between("class Snippet { a() {}", "z() {} }"), between("({ a,", "})")];
  },
};
