import type { Language } from "./language.js";

export const php: Language = { name: "php", extensions: [".php"] };
