import { AS_IT_IS, between, type Language } from "./language.js";

export const go: Language = {
  name: "go",
  otherNames: ["golang"],
  extensions: [".go"],
  wrappers: (text) => (/^package\s/m.test(text) ? [AS_IT_IS] : [AS_IT_IS, between("func run() { {}", "{} }")]),
};
