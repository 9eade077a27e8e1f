import type { Command } from "commander";
import { grouped, plural } from "../core/counting.js";
import type { AuditOptions } from "../audit/audit.js";
import { pairRoles } from "../inputs/input.js";
import { findingsOf } from "../audit/report/findings.js";
import type { AuditReport } from "../audit/report/types.js";
import { print, printJson, sayWhereReportIs, warn } from "./output.js";
import { columnOption, parseColumns } from "./column-flag.js";
import { openProgressBar } from "./progress-bar.js";
import { encodingOption, listsOption, parseTextFlags, type TextFlags } from "./text-flags.js";

interface AuditFlags extends Omit<AuditOptions, "encoding">, TextFlags {
  readonly column?: readonly string[];
  readonly output?: string;
  readonly json?: boolean;
}

const SECONDS_BETWEEN_LINES = 20;
const MOST_LISTED = 10;

const HELP = `
Examples:
  treemill audit dataset -o audit
  treemill audit --train train.jsonl --test test.jsonl --predictions output.txt -o audit
  treemill audit --train train.fixed --test test.fixed --train-inputs train.buggy --test-inputs test.buggy`;

export function addAudit(program: Command): void {
  program
    .command("audit")
    .description("find what of a test set can be copied from training or from its input, and the BLEU ceiling")
    .argument("[dataset]", "a folder that `treemill mine` wrote")
    .option("--holdout <name>", "of the dataset; by default test")
    .option("--language <name>", "of the dataset, if it has several")
    .option("--train <file>", "in place of a dataset: a table, or one answer per line")
    .option("--test <file>", "likewise")
    .option("--train-inputs <file>", "the inputs of --train, one per line")
    .option("--test-inputs <file>", "the inputs of --test")
    .addOption(columnOption(pairRoles))
    .addOption(encodingOption())
    .addOption(listsOption())
    .option("--reverse", "take the inputs for the answers")
    .option("--predictions <file>", "a model's answers to the test samples")
    .option("-o, --output <folder>", "write a report page there, and each sample's findings")
    .option("--json", "print the result as JSON")
    .addHelpText("after", HELP)
    .action(run);
}

async function run(dataset: string | undefined, flags: AuditFlags): Promise<void> {
  const { audit } = await import("../audit/audit.js");
  const bar = await openProgressBar(SECONDS_BETWEEN_LINES);
  const { report } = await audit({
    ...flags,
    ...parseTextFlags(flags, [flags.train, flags.test, flags.trainInputs, flags.testInputs, flags.predictions]),
    dataset,
    outputDir: flags.output,
    columns: parseColumns(flags.column, pairRoles),
    onWarning: warn,
    onProgress: ({ done, total }) =>
      bar.update(done, total, () => `the ceiling of ${grouped(done)}/${plural(total, "sample")}`),
  }).finally(bar.stop);
  if (flags.json) printJson(report);
  else print(await asText(report));
  sayWhereReportIs(flags.output);
}

async function asText(report: AuditReport): Promise<string> {
  const { table } = await import("./table.js");
  const { train, test, predictions } = report;
  const columns = Object.entries(test.columns ?? {}).flatMap(([role, name]) => (name ? `${role} "${name}"` : []));
  const sections = [
    `${plural(test.samples, "test sample")} of ${test.name}, against ${grouped(train.samples)} of ${train.name}${columns.length > 0 ? `\nColumns: ${columns.join(", ")}` : ""}`,
    findingsOf(report)
      .map(([title, text]) => `${title}: ${text}`)
      .join("\n"),
  ];
  const above = predictions?.aboveCeiling ?? [];
  const rows = above
    .slice(0, MOST_LISTED)
    .map(({ id, score = 0, ceiling, copyable }) => [id, score.toFixed(1), ceiling.toFixed(1), copyable ?? "no"]);
  const rest =
    above.length > MOST_LISTED ? `\nand ${grouped(above.length - MOST_LISTED)} more, which --json lists` : "";
  if (rows.length > 0) sections.push(table([["above the ceiling", "model", "ceiling", "copyable"], ...rows]) + rest);
  return sections.join("\n\n");
}
