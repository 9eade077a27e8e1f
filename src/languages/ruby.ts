import type { Language } from "./language.js";

export const ruby: Language = { name: "rb", otherNames: ["ruby"], extensions: [".rb"] };
