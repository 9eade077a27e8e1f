import { existsSync } from "node:fs";
import type { Command } from "commander";
import { grouped, plural } from "../core/counting.js";
import type { ScoreOptions, ScoreResult } from "../evaluate/score/score.js";
import { measures } from "../metrics/registry.js";
import { checkWritable, replaceFile } from "../runtime/replace-file.js";
import { countFrom } from "./config-flags.js";
import { print, printJson, say, warn } from "./output.js";
import { columnOption, parseColumns } from "./column-flag.js";

interface ScoreFlags extends Pick<ScoreOptions, "language" | "resamples" | "seed"> {
  readonly metric: readonly string[];
  readonly predictions: readonly string[];
  readonly references?: string;
  readonly column?: readonly string[];
  readonly output?: string;
  readonly json?: boolean;
}

const ROLES = ["prediction", "reference", "id"] as const;

export function addScore(program: Command): void {
  program
    .command("score")
    .description("score any model's predictions, and compare models")
    .requiredOption("--metric <names...>", "see below")
    .requiredOption("--predictions <files...>", "one for each run; write MODEL=FILE for repeated runs of a model")
    .option("--references <file>", "by default, a column of the first file of predictions")
    .option("--language <name>", "for codebleu: java, python, javascript, c# or c")
    .addOption(columnOption(ROLES))
    .option("--resamples <count>", "for the bootstrap; by default 1000", countFrom(1))
    .option("--seed <number>", "for the bootstrap", countFrom(0))
    .option("-o, --output <file>", "keep each sample's scores, as JSONL")
    .option("--json", "print the result as JSON")
    .addHelpText("after", help)
    .action(run);
}

function help(): string {
  return `
Metrics:
${measures.map(({ name, description }) => `  ${name.padEnd(15)} ${description}`).join("\n")}

Examples:
  treemill score --metric bleu chrf accuracy --predictions output.txt --references test.txt
  treemill score --metric codebleu --language java --predictions old.txt new.txt --references test.txt
  treemill score --metric f1 --predictions a=a1.jsonl a=a2.jsonl b=b1.jsonl b=b2.jsonl`;
}

async function run(flags: ScoreFlags): Promise<void> {
  const { output } = flags;
  if (output !== undefined) await checkWritable(output);
  const { score } = await import("../evaluate/score/score.js");
  const result = await score({
    ...flags,
    metrics: flags.metric.flatMap((names) => names.split(",")),
    predictions: flags.predictions.map((written) => {
      const [, model, run] = (!existsSync(written) && /^([^=]+)=(.+)$/s.exec(written)) || [];
      return model ? { model, run } : written;
    }),
    columns: parseColumns(flags.column, ROLES),
    onNotice: say,
    onWarning: warn,
  });
  if (output !== undefined) {
    await replaceFile(output, sampleLines(result));
    say(`Wrote the scores of ${plural(result.samples, "sample")} to ${output}`);
  }
  if (flags.json) printJson(result);
  else print(await asText(result));
}

function* sampleLines(result: ScoreResult): Generator<string> {
  for (const { id, scores } of result.eachSample())
    yield scores.map((own, at) => `${JSON.stringify({ id, run: result.runs[at].name, ...own })}\n`).join("");
}

const fixed = (value: number | null): string => value?.toFixed(2) ?? "none";
const signed = (value: number): string => `${value > 0 ? "+" : ""}${fixed(value)}`;

function sharedFolder([first, ...others]: readonly string[]): string {
  const folders = [...first.matchAll(/[/\\]/g)].map(({ index }) => first.slice(0, index + 1));
  return folders.findLast((folder) => others.every((other) => other.startsWith(folder))) ?? "";
}

async function asText({
  samples,
  definitions,
  references,
  runs,
  spreads,
  comparisons,
  resamples,
}: ScoreResult): Promise<string> {
  const { table } = await import("./table.js");
  const source = ({ name, column }: ScoreResult["references"]): string => (column ? `"${column}" of ${name}` : name);
  const sections = [`${plural(samples, "sample")}, against ${source(references)}`];
  for (const own of runs) {
    const rows = Object.entries(own.metrics).flatMap(([name, value]) => [
      [name, fixed(value), own.intervals[name].map(fixed).join(" to "), `${own.zeros[name].toFixed(1)}%`],
      ...Object.entries(own.parts[name] ?? {}).map(([part, figure]) => [`  ${part}`, fixed(figure), "", ""]),
    ]);
    sections.push(
      `${source(own)}, matched by ${own.matchedBy}\n${table([["", "score", "95% interval", "at zero"], ...rows])}`,
    );
  }
  if (spreads.length > 0) {
    const rows = spreads.map(({ model, metric, runs: count, mean, deviation, least, most }) => [
      model === null ? metric : `${metric} of ${model}`,
      String(count),
      ...[mean, deviation, least, most].map(fixed),
    ]);
    const title = spreads[0].model === null ? "The spread, if these are repeated runs" : "Repeated runs";
    sections.push(`${title}\n${table([["", "runs", "mean", "deviation", "least", "most"], ...rows])}`);
  }
  if (comparisons.length > 0) {
    const folder = sharedFolder(runs.map(({ model }) => model));
    const rows = comparisons.map(({ metric, model, rival, difference, interval, wins }) => [
      `${metric}: ${model.slice(folder.length)} - ${rival.slice(folder.length)}`,
      signed(difference),
      interval.map(signed).join(" to "),
      `${wins.toFixed(1)}%`,
    ]);
    sections.push(
      `Paired bootstrap, ${grouped(resamples)} resamples\n${table([["", "difference", "95% interval", "ahead in"], ...rows])}`,
    );
  }
  return [
    ...sections,
    Object.entries(definitions)
      .map(([name, meaning]) => `${name}: ${meaning}`)
      .join("\n"),
  ].join("\n\n");
}
