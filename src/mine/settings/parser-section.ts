import { findNamed } from "../../core/names.js";
import type { OptionShape } from "../../core/step.js";
import { findLanguage, languages as builtInLanguages } from "../../languages/registry.js";
import { noSuchPair, parsers } from "../../languages/parsers.js";
import { canParse, isLacking, languagesFor, parserSteps } from "../parser-choice.js";
import { isMapping, keyIn, type Checker, type KeyPath, type SectionRules } from "../../config/checker.js";
import { parserShape } from "./schema.js";
import type { ParserSettings, Settings } from "./types.js";

interface Rules extends Pick<Settings, "preset">, Pick<SectionRules, "defaults"> {
  readonly otherKeys?: OptionShape;
}

export function checkParser(
  value: unknown,
  path: KeyPath,
  checker: Checker,
  { preset, defaults, otherKeys }: Rules,
): ParserSettings | undefined {
  const rules = { kind: "parser", defaultName: "tree_sitter", shared: { ...parserShape, ...otherKeys }, defaults };
  const checked = checker.step(parserSteps, value, path, rules)?.config as ParserSettings | undefined;
  if (!checked) return undefined;
  const languages = checked.languages && [
    ...new Set(checked.languages.map((name) => findLanguage(name)?.name ?? name)),
  ];
  const written = isMapping(value) ? value[keyIn(value, "name") ?? "name"] : value;
  const parser = { ...checked, name: nameFor(written, languages) ?? checked.name, languages };

  const choice = { parser, preset };
  const wanted = languagesFor(choice).map(({ name }) => name);
  // A parser of astminer's that treemill lacks reads no language, and is reported for the first that astminer gave it.
  const lacking = builtInLanguages.map(({ name }) => name).filter((name) => isLacking(parser, name));
  for (const language of wanted.length > 0 ? wanted : lacking.slice(0, 1)) {
    if (canParse(choice, language)) continue;
    const hint = isLacking(parser, language) ? " With `--preset astminer`, tree_sitter runs in its place." : "";
    checker.report(path, noSuchPair(parser.name, language, parser).replace("There", "there") + hint);
  }
  return parser;
}

/** `gumtree` is one parser for Java and another for Python, so it stays as it is unless the languages settle it. */
function nameFor(written: unknown, languages: readonly string[] | null): string | undefined {
  if (typeof written !== "string") return undefined;
  const meant = parsers.filter(
    (parser) => findNamed(written, [parser]) && (languages?.some((name) => parser.languages.includes(name)) ?? true),
  );
  return meant.length > 1 ? written.toLowerCase() : meant.at(0)?.name;
}
