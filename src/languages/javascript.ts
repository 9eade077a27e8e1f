import type { Language } from "./language.js";

export const javascript: Language = {
  name: "js",
  otherNames: ["javascript", "jsx"],
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
};
