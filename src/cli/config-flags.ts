import { InvalidArgumentError, Option, type Command } from "commander";
import { parse } from "yaml";
import type { Override } from "../config/overrides.js";
import { UsageError } from "../core/errors.js";

export interface ConfigFlags {
  readonly parser?: string;
  readonly preset?: string;
  readonly language?: readonly string[];
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly set?: readonly string[];
}

/** The flags that change a config, for every command that takes one. */
export function addConfigFlags(command: Command): Command {
  return command
    .option("--parser <name>", "the parser; `treemill parsers` lists them")
    .option("--language <names>", "the languages to read, with commas between; by default all that are found", namesIn)
    .option("--preset <name>", "astminer: use that tool's defaults")
    .addOption(setOption("a config key, as in storage.length=8"));
}

export function addPatternFlags(command: Command): Command {
  return command
    .option("--include <pattern>", "mine only the files that match; may be repeated", repeated)
    .option("--exclude <pattern>", "leave out the files and folders that match; may be repeated", repeated);
}

export function repeated(value: string, others: string[] = []): string[] {
  return [...others, value];
}

/** For a flag that takes names with commas between, and may be repeated. */
export function listed(names: string, others: string[] = []): string[] {
  return [...others, ...names.split(",").flatMap((name) => name.trim() || [])];
}

/** As `listed`, for names that hold no space, which then separates them too. */
export function namesIn(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(/[\s,]+/)];
}

export function setOption(what: string): Option {
  return new Option("--set <key=value>", `set ${what}; may be repeated`).argParser(repeated);
}

/** For commander: reads a whole number from `least` up. */
export function countFrom(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number, ${least} or more.`);
  };
}

/** A flag that was not given overrides nothing. */
export function flag(origin: string, key: string, value: unknown): Override[] {
  return value === undefined ? [] : [{ origin, key, value }];
}

export function overridesOf({ parser, preset, language, include, exclude, set = [] }: ConfigFlags): Override[] {
  return [
    ...flag("--preset", "preset", preset),
    ...set.map(parseAssignment),
    ...flag("--parser", "parser.name", parser),
    ...flag("--language", "parser.languages", language?.filter(Boolean)),
    ...flag("--include", "include", include),
    ...flag("--exclude", "exclude", exclude),
  ];
}

function parseAssignment(assignment: string): Override {
  const [, key, text] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (!key) throw new UsageError(`--set ${assignment}: expected key=value, as in storage.length=8.`);
  try {
    return { key: key.trim(), value: parse(text, { logLevel: "error" }) as unknown, origin: "--set" };
  } catch {
    throw new UsageError(`--set ${assignment}: the value is not valid YAML. Put text in quotes: --set '${key}="..."'.`);
  }
}
