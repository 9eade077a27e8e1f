import type { Language } from "./language.js";

export const go: Language = { name: "go", otherNames: ["golang"], extensions: [".go"] };
