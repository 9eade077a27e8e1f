import type { Language } from "./language.js";

export const rust: Language = { name: "rs", otherNames: ["rust"], extensions: [".rs"] };
