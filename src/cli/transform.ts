import { join } from "node:path";
import { Option, type Command } from "commander";
import { grouped, plural } from "../core/counting.js";
import type { TransformOptions, TransformResult } from "../probe/transform/transform.js";
import { warnOfSkipped, type ModelFlags } from "./model-flags.js";
import { print, printJson, say } from "./output.js";
import { columnOption, parseColumns } from "./column-flag.js";
import { addRewriteFlags, refuseUnheeded, withNames, withoutCommas, type RewriteFlags } from "./rewrite-flags.js";

interface TransformFlags extends ModelFlags, RewriteFlags, Pick<TransformOptions, "force" | "encoding"> {
  readonly kind: readonly string[];
  readonly output: string;
}

const MOST_WARNINGS = 10;

const HELP = `
Kinds:
  rename-variable, rename-parameter, rename-method, abstract    every language
  insert-log, insert-try-catch, boolean-exchange,
  loop-exchange, switch-to-if, reorder-condition                Java

Examples:
  treemill transform src --kind loop-exchange rename-variable --sites all -o changed
  treemill transform test.buggy --references test.fixed --kind rename-parameter -o changed`;

export function addTransform(program: Command): void {
  const command = program
    .command("transform")
    .description("rewrite code, and keep its meaning")
    .argument("<sources...>", "files, folders, tables, or files with one snippet per line")
    .requiredOption("--kind <names...>", "applied one after another; see below")
    .requiredOption("-o, --output <folder>", "gets every file under its relative path, and transform.jsonl")
    .option("--references <file>", "the other side of each snippet, such as its fix, to be changed alike")
    .option("--language <name>", "of snippets; by default a table's column language, or java")
    .addOption(columnOption(["input", "reference"]))
    .addOption(
      new Option("--encoding <name>", "of the inputs; tables and snippets are written as UTF-8").choices([
        "utf-8",
        "utf8",
        "latin1",
      ]),
    );
  addRewriteFlags(command);
  command
    .option("--force", "replace what treemill wrote in the output folder before")
    .option("--json", "print the result as JSON")
    .addHelpText("after", HELP)
    .action(run);
}

async function run(sources: string[], flags: TransformFlags, command: Command): Promise<void> {
  const kinds = withoutCommas(flags.kind) ?? [];
  await refuseUnheeded(command, kinds);
  return withNames(flags, async (names) => {
    const { transform, LOG_FILE } = await import("../probe/transform/transform.js");
    let warnings = 0;
    const result = await transform(sources, flags.output, {
      ...flags,
      ...names,
      kinds,
      columns: parseColumns(flags.column, ["input", "reference"]),
      onSkipped: (skipped) => warnings++ < MOST_WARNINGS && warnOfSkipped(skipped),
    });
    if (flags.json) printJson(result);
    else print(await asText(result));
    say(`Each site, new name and skipped input is in ${join(flags.output, LOG_FILE)}`);
  });
}

async function asText({ samples, kinds, skipped }: TransformResult): Promise<string> {
  const { table } = await import("./table.js");
  const rows = kinds.flatMap(({ kind, reasons, ...counts }) => [
    [kind, ...[counts.samples, counts.changed, counts.declined].map(grouped)],
    ...Object.entries(reasons)
      .sort(([, one], [, other]) => other - one)
      .map(([reason, count]) => [`  ${reason}`, "", "", grouped(count)]),
  ]);
  const rest = skipped.length > 0 ? `, of which ${grouped(skipped.length)} cannot be read or parsed` : "";
  return `${plural(samples, "input")}${rest}\n\n${table([["", "inputs changed", "sites changed", "declined"], ...rows])}`;
}
