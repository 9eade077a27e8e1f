import type { Language } from "./language.js";

export const csharp: Language = { name: "cs", otherNames: ["c#", "csharp"], extensions: [".cs"] };
