import { Random } from "../../src/core/random.js";
import { applyTransformation } from "../../src/transform/apply.js";
import { CodeReader } from "../../src/languages/code-reader.js";
import { languageNamed } from "../../src/languages/registry.js";
import { findTransformation } from "../../src/transform/transformations.js";

const reader = new CodeReader();

export const parsed = (text, language = "java") => reader.read(text, languageNamed(language));

/** At every site, with the new names `n1`, `n2` and so on. */
export async function rewritten(kind, texts, { language, ...options } = {}) {
  const sides = await Promise.all([texts].flat().map((text) => parsed(text, language)));
  const namer = () => Array.from({ length: 99 }, (_, at) => `n${at + 1}`);
  return applyTransformation(findTransformation(kind), sides, new Random(0), { sites: "all", namer, ...options });
}
