import { extname } from "node:path";
import { java } from "./java.js";
import type { Language } from "./language.js";

export const languages: readonly Language[] = [java];

export function languageOf(fileName: string, candidates: readonly Language[]): Language | undefined {
  const extension = extname(fileName).toLowerCase();
  return candidates.find((language) => language.extensions.includes(extension));
}
