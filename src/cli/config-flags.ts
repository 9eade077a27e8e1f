import type { Command } from "commander";
import { parse } from "yaml";
import { UsageError } from "../core/errors.js";
import type { Override } from "../mine/config/load.js";

export interface ConfigFlags {
  readonly parser?: string;
  readonly preset?: string;
  readonly set?: readonly string[];
}

/** The flags that change a config, for every command that takes one. */
export function addConfigFlags(command: Command): Command {
  return command
    .option("--parser <name>", "the parser; `treemill parsers` lists them")
    .option("--preset <name>", "astminer: use that tool's defaults")
    .option(
      "--set <key=value>",
      "set a config key, as in storage.length=8; may be repeated",
      (value, others: string[] = []) => [...others, value],
    );
}

/** A flag that was not given overrides nothing. */
export function flag(origin: string, key: string, value: unknown): Override[] {
  return value === undefined ? [] : [{ origin, key, value }];
}

export function overridesOf({ parser, preset, set = [] }: ConfigFlags): Override[] {
  return [
    ...flag("--preset", "preset", preset),
    ...set.map(parseAssignment),
    ...flag("--parser", "parser.name", parser),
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
