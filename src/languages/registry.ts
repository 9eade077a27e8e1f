import { extname } from "node:path";
import { findNamed } from "../core/names.js";
import { c } from "./c.js";
import { cpp } from "./cpp.js";
import { csharp } from "./csharp.js";
import { go } from "./go.js";
import { java } from "./java.js";
import { javascript } from "./javascript.js";
import { php } from "./php.js";
import { python } from "./python.js";
import { ruby } from "./ruby.js";
import { rust } from "./rust.js";
import { typescript } from "./typescript.js";
import type { Language } from "./language.js";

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

/** By any of its names, such as `python` for `py`. */
export function findLanguage(name: string): Language | undefined {
  return findNamed(name, languages);
}
