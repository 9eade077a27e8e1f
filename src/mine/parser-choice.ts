// Which languages a config mines, and which parser runs for each.
import { findNamed } from "../core/names.js";
import type { Step } from "../core/step.js";
import { java } from "../languages/java/definition.js";
import type { Language } from "../languages/language.js";
import { findLanguage, languages } from "../languages/registry.js";
import { findParser, parsers, parsersOf } from "../languages/parsers.js";
import type { ParserSettings, Settings } from "./settings/types.js";

type Choice = Pick<Settings, "parser" | "preset">;

const fuzzy: Step = {
  name: "fuzzy",
  description: "astminer's parser for C and C++. Under `preset: astminer`, `tree_sitter` runs in its place.",
};

/** What a config may name as its parser. */
export const parserSteps: readonly Step[] = [...parsers, fuzzy];

export function isLacking({ name }: ParserSettings, language: string): boolean {
  return languages.some((own) => own.name === language && own.missingParsers?.includes(name));
}

export function canParse({ parser, preset }: Choice, language: string): boolean {
  const isPair = findNamed(parser.name, parsersOf(language, parser)) !== undefined;
  return isPair || (preset === "astminer" && isLacking(parser, language));
}

/** The languages that the config lists, or else all that its parser reads. */
export function languagesFor(choice: Choice): readonly Language[] {
  const definition = findNamed(choice.parser.name, parsers);
  const own = definition?.ownLanguage?.(choice.parser);
  if (own) return [own];
  // A user's program reads one language, so it gets Java alone unless the config says otherwise.
  if (definition?.isUsersOwn && !choice.parser.languages) return [java];
  return languages.filter(({ name }) => choice.parser.languages?.includes(name) ?? canParse(choice, name));
}

export function onSyntaxErrorIn(language: string, parser: ParserSettings): ParserSettings["onSyntaxError"] {
  return parser.onSyntaxError ?? (findLanguage(language)?.keepsErrors ? "keep" : "skip");
}

/** The parser's settings for one language, with the name of the parser that really runs. */
export function parserFor(choice: Choice, language: string): ParserSettings {
  const { parser } = choice;
  const onSyntaxError = onSyntaxErrorIn(language, parser);
  const name = standInWarning(choice, language) ? "tree_sitter" : findParser(parser.name, language, parser).name;
  return { ...parser, name, onSyntaxError };
}

export function standInWarning({ parser, preset }: Choice, language: string): string | undefined {
  if (preset !== "astminer" || !isLacking(parser, language) || parser.grammar) return undefined;
  return `treemill has no "${parser.name}" parser for ${language}, so tree_sitter runs in its place, and the trees differ from astminer's.`;
}
