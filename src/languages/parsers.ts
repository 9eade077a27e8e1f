import { TreemillError, UsageError } from "../core/errors.js";
import { findNamed } from "../core/names.js";
import type { OptionValues } from "../core/step.js";
import { cacheFolder } from "../runtime/cache.js";
import { antlr } from "../parsers/antlr/definition.js";
import { chevrotain } from "../parsers/chevrotain/definition.js";
import { foreign } from "../parsers/foreign/definition.js";
import { defineAdapter } from "../parsers/foreign/adapter.js";
import { bundledAdapters } from "../parsers/foreign/bundled-adapters.js";
import type { Parser, ParserDefinition, ParserStatus } from "../parsers/parser.js";
import { treeSitter } from "../parsers/tree-sitter/definition.js";
import type { ParserTables } from "./language.js";
import { languageNamed, languages } from "./registry.js";

/** What the languages have for one parser, by language. */
function tablesFor<Name extends keyof ParserTables>(parser: Name): Record<string, NonNullable<ParserTables[Name]>> {
  return Object.fromEntries(
    languages.flatMap(({ name, parsers }) => (parsers?.[parser] ? [[name, parsers[parser]]] : [])),
  );
}

export const parsers: readonly ParserDefinition[] = [
  treeSitter(
    languages.flatMap((language) =>
      language.parsers?.tree_sitter ? { ...language, grammar: language.parsers.tree_sitter } : [],
    ),
  ),
  antlr(tablesFor("antlr")),
  chevrotain(tablesFor("chevrotain")),
  ...bundledAdapters.map((adapter) => defineAdapter(adapter, tablesFor(adapter.name))),
  foreign(languages.map(({ name }) => name)),
];

export interface ParserPair extends ParserStatus {
  readonly parser: string;
  readonly language: string;
}

/** Every pair of a parser and a language, and whether it is ready. */
export function listParsers(): ParserPair[] {
  return parsers
    .filter((parser) => !parser.isUsersOwn)
    .flatMap((parser) =>
      parser.languages.map((language) => ({ parser: parser.name, language, ...parser.status(language, {}) })),
    );
}

export function findParser(name: string, language: string, options: OptionValues): ParserDefinition {
  const parser = findNamed(name, parsersOf(language, options));
  if (parser) return parser;
  throw new UsageError(noSuchPair(name, language, options));
}

export function parsersOf(language: string, options: OptionValues): ParserDefinition[] {
  return parsers.filter(
    (parser) => parser.languages.includes(language) || parser.ownLanguage?.(options)?.name === language,
  );
}

export function noSuchPair(name: string, language: string, options: OptionValues): string {
  const others = parsersOf(language, options).map((parser) => parser.name);
  return `There is no parser "${name}" for ${language}. The parsers for ${language} are: ${others.join(", ") || "none"}.`;
}

export function fillsHeap(name: string): boolean {
  return findNamed(name, parsers)?.fillsHeap ?? false;
}

export interface Notices {
  /** Told when something slow begins, such as an install. */
  readonly onNotice?: (message: string) => void;
  readonly onWarning?: (message: string) => void;
}

/** Installs a parser at its first use, and throws unless it is then ready. */
export async function prepareParser(
  name: string,
  language: string,
  options: OptionValues,
  notices: Notices = {},
): Promise<ParserDefinition> {
  const parser = findParser(name, language, options);
  let status = parser.status(language, options);
  if (!status.ready && parser.install) {
    notices.onNotice?.(`Setting up ${parser.name} (${status.version}) in ${cacheFolder()}. This is done once.`);
    await parser.install(options, language);
    status = parser.status(language, options);
  }
  if (status.notice && parser.prepare) {
    await parser.prepare(language, options, notices.onNotice);
    status = parser.status(language, options);
  }
  if (!status.ready) throw new TreemillError(status.notice ?? `${parser.name} is not ready for ${language}.`);
  if (status.notice) notices.onWarning?.(status.notice);
  return parser;
}

/** Takes any name of the parser and of the language. Installs the parser first, if it must. Close it when done. */
export async function openParser(
  name: string,
  language: string,
  options: OptionValues = {},
  notices: Notices = {},
): Promise<Parser> {
  // A user's own language keeps its name, even one such as `python`.
  const isKnown = parsersOf(language, options).length > 0;
  const mainName = isKnown ? language : languageNamed(language).name;
  return (await prepareParser(name, mainName, options, notices)).open(mainName, options);
}
