import type { Language } from "./language.js";

export const python: Language = { name: "py", otherNames: ["python", "python3"], extensions: [".py", ".pyi", ".pyw"] };
