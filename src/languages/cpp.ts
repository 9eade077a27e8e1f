import type { Language } from "./language.js";

export const cpp: Language = {
  name: "cpp",
  otherNames: ["c++"],
  extensions: [".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h"],
  keepsErrors: true,
};
