// What reading some inputs would touch, so that an output can keep clear of it.
import { statSync } from "node:fs";
import { join } from "node:path";
import type { Language } from "../languages/language.js";
import { languageOf, languages as builtInLanguages } from "../languages/registry.js";
import type { ReadPath } from "../runtime/output/paths.js";
import { pathOf, type Input } from "./input.js";
import { expandInput } from "./named-inputs.js";
import { PathPatterns } from "./path-patterns.js";
import { Walker } from "./walk.js";

/** The inputs themselves, with patterns expanded. A folder is not listed, so links out of it are not seen. */
export function namedPaths(inputs: readonly Input[], languages: readonly Language[] = builtInLanguages): ReadPath[] {
  const reads = (file: string): boolean => languageOf(file, languages) !== undefined;
  const paths = inputs.flatMap(expandInput).map(pathOf);
  return paths.map((path) => (statSync(path).isDirectory() ? { folder: path, reads } : path));
}

/** Files, archives, tables and patterns, and folders with each source file in them. */
export function sourcePaths(inputs: readonly Input[], languages?: readonly Language[]): ReadPath[] {
  const patterns = new PathPatterns([], []);
  const walker = new Walker((folder) => patterns.entersFolder(folder));
  return namedPaths(inputs, languages).flatMap((input): ReadPath[] => {
    if (typeof input === "string") return [input];
    const files = Array.from(walker.walk(input.folder), ({ path }) => join(input.folder, path));
    return [input, ...files.filter(input.reads)];
  });
}
