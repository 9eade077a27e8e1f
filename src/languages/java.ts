import type { Language } from "./language.js";

export const java: Language = { name: "java", extensions: [".java"] };
