import type { Language } from "./language.js";

export const c: Language = { name: "c", extensions: [".c", ".h"], keepsErrors: true };
