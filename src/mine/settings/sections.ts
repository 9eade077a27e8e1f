// The sections of a mining config that have rules of their own, or short forms such as `split: 80/10/10`.
import { isMapping, itemsOf, valueIn, type Checker, type KeyPath, type SectionRules } from "../../config/checker.js";
import { expandHome, isOff, isOn } from "../../config/values.js";
import { findNamed } from "../../core/names.js";
import type { OptionShape } from "../../core/step.js";
import type { Input } from "../../inputs/input.js";
import { noSuchPair, parsers } from "../../languages/parsers.js";
import { findLanguage, languages as builtInLanguages } from "../../languages/registry.js";
import { canParse, isLacking, languagesFor, parserSteps } from "../parser-choice.js";
import { deduplicateShape, splitShape, tableShape, parserShape } from "./schema.js";
import type { Deduplication, Split, ParserSettings, Settings } from "./types.js";

export function checkInputs(value: unknown, path: KeyPath, checker: Checker): Input[] | undefined {
  if (value === undefined) return undefined;
  const items = itemsOf(value, path);
  if (items.length === 0) checker.report(path, "expected a folder or file, not [].");
  return items.map(([item, itemPath]) => {
    if (isMapping(item)) {
      const table = checker.section(tableShape, item, itemPath);
      return { ...table, path: expandHome(table.path ?? "") };
    }
    const isPath = (typeof item === "string" && item !== "") || typeof item === "number";
    if (!isPath) checker.report(itemPath, `expected a path, not ${JSON.stringify(item)}.`);
    return isPath ? expandHome(String(item)) : "";
  });
}

export function checkDeduplication(value: unknown, path: KeyPath, checker: Checker): Deduplication | null {
  if (isOff(value)) return null;
  const written = isMapping(value) ? value : { name: isOn(value) ? "exact" : value };
  return checker.section(deduplicateShape, written, path);
}

const HOLDOUTS = ["train", "val", "test"] as const;
const USUAL_SHARES = { train: 8, val: 1, test: 1 };
const ROUNDING = 0.011;

// `--set split.val=...` turns `split: file` into a mapping with a `name`.
const splitAliases = { valid: "val", validation: "val", name: "by" };

/** `true`, `file`, `80/10/10`, `[0.8, 0.1, 0.1]` or a mapping. */
export function checkSplit(value: unknown, path: KeyPath, checker: Checker): Split | null {
  if (isOff(value)) return null;
  const listed = typeof value === "string" && /^[\d.]/.test(value) ? value.split(/[/,:\s%]+/).filter(Boolean) : value;
  if (typeof listed === "number" || (Array.isArray(listed) && listed.length !== HOLDOUTS.length)) {
    checker.report(path, "expected three shares, for train, val and test, such as 80/10/10.");
    return null;
  }
  const written = Array.isArray(listed)
    ? Object.fromEntries(HOLDOUTS.map((holdout, at): [string, unknown] => [holdout, listed[at]]))
    : isMapping(listed)
      ? listed
      : { by: isOn(listed) ? "auto" : listed };
  const { by, ...given } = checker.section(splitShape, written, path, { aliases: splitAliases });

  // Shares that are not given divide the rest in the usual proportion, 8:1:1.
  const sum = (shares: readonly number[]): number => shares.reduce((total, share) => total + share, 0);
  const whole = HOLDOUTS.some((holdout) => (given[holdout] ?? 0) > 1) ? 100 : 1;
  const taken = sum(HOLDOUTS.map((holdout) => given[holdout] ?? 0));
  const left = 1 - taken / whole;
  const open = sum(HOLDOUTS.map((holdout) => (given[holdout] === undefined ? USUAL_SHARES[holdout] : 0)));
  const shareOf = (holdout: (typeof HOLDOUTS)[number]): number => {
    const share =
      given[holdout] === undefined ? (Math.max(left, 0) * USUAL_SHARES[holdout]) / open : given[holdout] / whole;
    return Number(share.toFixed(6));
  };
  if (left < -ROUNDING || (open === 0 && left > ROUNDING)) {
    checker.report(path, `the shares add up to ${Number(taken.toFixed(6))}, not to 1 or 100.`);
  } else if (shareOf("train") === 0) {
    checker.report(path, "nothing is left for train.");
  }
  return { train: shareOf("train"), val: shareOf("val"), test: shareOf("test"), by };
}

interface ParserRules extends Pick<Settings, "preset">, Pick<SectionRules, "defaults"> {
  readonly otherKeys?: OptionShape;
}

export function checkParser(
  value: unknown,
  path: KeyPath,
  checker: Checker,
  { preset, defaults, otherKeys }: ParserRules,
): ParserSettings | undefined {
  const rules = { kind: "parser", defaultName: "tree_sitter", shared: { ...parserShape, ...otherKeys }, defaults };
  const checked = checker.step(parserSteps, value, path, rules)?.config as ParserSettings | undefined;
  if (!checked) return undefined;
  const named = checked.languages?.map((name) => findLanguage(name)?.name ?? name);
  const languages = named ? [...new Set(named)] : checked.languages;
  const parser = { ...checked, name: nameFor(valueIn(value, "name") ?? value, languages) ?? checked.name, languages };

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
