import { extname } from "node:path";
import { findName, findNamed } from "../core/names.js";
import { requireNamed } from "../core/suggest.js";
import { c } from "./c/definition.js";
import { cpp } from "./cpp/definition.js";
import { csharp } from "./csharp/definition.js";
import { go } from "./go/definition.js";
import { java } from "./java/definition.js";
import { javascript } from "./javascript/definition.js";
import type { Language } from "./language.js";
import { php } from "./php/definition.js";
import { python } from "./python/definition.js";
import { ruby } from "./ruby/definition.js";
import { rust } from "./rust/definition.js";
import { typescript } from "./typescript/definition.js";

export const languages: readonly Language[] = [
  java,
  python,
  javascript,
  typescript,
  c,
  cpp,
  csharp,
  go,
  php,
  ruby,
  rust,
];

export function languageOf(fileName: string, candidates: readonly Language[]): Language | undefined {
  const extension = extname(fileName).toLowerCase();
  return candidates.find((language) => language.extensions.includes(extension));
}

/** The names of the languages that a feature, such as a transformation, works for. */
export function languagesOf(feature: { supports(language: Language): boolean }): string[] {
  return languages.filter((language) => feature.supports(language)).map(({ name }) => name);
}

/** By any of its names, such as `python` for `py`. */
export function findLanguage(name: string): Language | undefined {
  return findNamed(name, languages);
}

/** Picks one of a dataset's languages by any of its names. They may include a user's own language. */
export function findLanguageAmong(name: string, present: readonly string[]): string | undefined {
  return findName(name, present) ?? findName(findLanguage(name)?.name ?? name, present);
}

/** As `findLanguage`, but an unknown name is the user's mistake. */
export function languageNamed(name: string): Language {
  return requireNamed("language", name, languages);
}
