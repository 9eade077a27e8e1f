import { AS_IT_IS, between, type Language } from "./language.js";

export const rust: Language = {
  name: "rs",
  otherNames: ["rust"],
  extensions: [".rs"],
  wrappers: (text) => (/^(?:use|mod)\s/m.test(text) ? [AS_IT_IS] : [AS_IT_IS, between("fn run() { {};", "}")]),
};
