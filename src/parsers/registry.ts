import { UsageError } from "../core/errors.js";
import { findNamed } from "../core/names.js";
import type { OptionValues } from "../core/step.js";
import type { Parser, ParserDefinition, ParserStatus } from "./parser.js";
import { treeSitter } from "./tree-sitter/definition.js";

export const parsers: readonly ParserDefinition[] = [treeSitter];

export interface ParserPair extends ParserStatus {
  readonly parser: string;
  readonly language: string;
}

/** Every pair of a parser and a language, and whether it is ready. */
export function listParsers(): ParserPair[] {
  return parsers.flatMap((parser) =>
    parser.languages.map((language) => ({ parser: parser.name, language, ...parser.status(language, {}) })),
  );
}

export function findParser(name: string, language: string): ParserDefinition {
  const candidates = parsers.filter((parser) => parser.languages.includes(language));
  const parser = findNamed(name, candidates);
  if (parser) return parser;
  const others = candidates.map((candidate) => candidate.name).join(", ") || "none";
  throw new UsageError(`There is no parser "${name}" for ${language}. The parsers for ${language} are: ${others}.`);
}

export async function openParser(name: string, language: string, options: OptionValues = {}): Promise<Parser> {
  return findParser(name, language).open(language, options);
}
