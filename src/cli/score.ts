import { existsSync } from "node:fs";
import { Option, type Command } from "commander";
import { grouped, plural } from "../core/counting.js";
import { UsageError } from "../core/errors.js";
import type { ScoreOptions, ScoreResult } from "../evaluate/score/score.js";
import type { PairColumns } from "../inputs/input.js";
import { codeBleu } from "../metrics/codebleu/codebleu.js";
import { allMeasures, findAnyMeasure } from "../metrics/registry.js";
import { answerTasks } from "../models/model.js";
import { Output, type FileKind } from "../runtime/output/output.js";
import { startsWithRecord } from "../runtime/output/whole-file.js";
import { columnOption, parseColumns } from "./column-flag.js";
import { countFrom } from "./config-flags.js";
import { print, printJson, say, warn } from "./output.js";
import { encodingOption, listsOption, parseTextFlags, type TextFlags } from "./text-flags.js";
import { refuseFlags } from "./unused-flags.js";

interface ScoreFlags extends TextFlags, Pick<ScoreOptions, "task" | "language" | "resamples" | "seed"> {
  readonly metric: readonly string[];
  readonly predictions: readonly string[];
  readonly references?: readonly string[];
  readonly column?: readonly string[];
  readonly output?: string;
  readonly json?: boolean;
}

const ROLES = ["prediction", "reference", "id"] as const;

const METRIC_NAMES = allMeasures.map(({ name }) => name);

const SCORES: FileKind = {
  noun: "scores",
  recognizes: (file) => METRIC_NAMES.some((name) => startsWithRecord(file, ["id", "run", name], METRIC_NAMES)),
};

export function addScore(program: Command): void {
  program
    .command("score")
    .description("score any model's predictions, and compare models")
    .requiredOption("--metric <names...>", "one or more of the metrics below")
    .requiredOption(
      "--predictions <files...>",
      "a file for each run; write MODEL=FILE to group the repeated runs of a model",
    )
    .option(
      "--references <files...>",
      "the right answers, a file for each reference of a sample; by default a column of the first file of predictions",
    )
    .option("--language <name>", "for codebleu: java, python, javascript, c# or c")
    .addOption(columnOption(ROLES))
    .addOption(encodingOption())
    .addOption(listsOption())
    .addOption(
      new Option(
        "--task <task>",
        "as classes, 1, 1.0 and true match; by default they do if every reference is such a value",
      ).choices(answerTasks),
    )
    .option("--resamples <count>", "how many resamples the bootstrap draws; by default 1000", countFrom(1))
    .option("--seed <number>", "the seed of the bootstrap; by default 0", countFrom(0))
    .option("-o, --output <file>", "write each sample's scores to this file, as JSONL")
    .option("--json", "print the result as JSON")
    .addHelpText("after", help)
    .action(run);
}

function help(): string {
  return `
Metrics:
${allMeasures.map(({ name, description }) => `  ${name.padEnd(15)} ${description}`).join("\n")}

Examples:
  treemill score --metric bleu chrf accuracy --predictions output.txt --references test.txt
  treemill score --metric codebleu --language java --predictions old.txt new.txt --references test.txt
  treemill score --metric f1 --predictions a=a1.jsonl a=a2.jsonl b=b1.jsonl b=b2.jsonl`;
}

async function run(flags: ScoreFlags, command: Command): Promise<void> {
  const metrics = flags.metric.flatMap((names) => names.split(","));
  if (!metrics.map(findAnyMeasure).includes(codeBleu))
    refuseFlags(command, ["--language"], "would do nothing, since only the metric codebleu uses it");
  const columns = parseColumns(flags.column, ROLES);
  const predictions = flags.predictions.map((written) => {
    const [, model, run] = (!existsSync(written) && /^([^=]+)=(.+)$/s.exec(written)) || [];
    return model ? { model, run } : written;
  });
  const inputs = [flags.references ?? [], predictions.map((own) => (typeof own === "string" ? own : own.run))].flat();
  const [references, ...moreReferences] = flags.references ?? [];
  const reading = { ...parseTextFlags(flags, inputs), columns, references, moreReferences };
  const scoreAll = async (): Promise<ScoreResult> => {
    const { score } = await import("../evaluate/score/score.js");
    const result = await score({ ...flags, ...reading, metrics, predictions, onNotice: say, onWarning: warn });
    refuseIdleColumns(columns, result);
    return result;
  };

  const result = await (flags.output === undefined ? scoreAll() : keepScores(flags.output, inputs, scoreAll));
  if (flags.json) printJson(result);
  else print(await asText(result));
}

function refuseIdleColumns(columns: PairColumns, { references, runs }: ScoreResult): void {
  const isUsed = {
    prediction: runs.some(({ column }) => column !== undefined),
    reference: references.column !== undefined,
    id: references.column !== undefined || runs.some(({ column, matchedBy }) => column && matchedBy === "id"),
  };
  const idle = ROLES.find((role) => columns[role] !== undefined && !isUsed[role]);
  if (idle) {
    const files = idle === "prediction" ? "predictions" : "references";
    throw new UsageError(`--column ${idle}=${columns[idle]} would do nothing, since the ${files} have no columns.`);
  }
}

async function keepScores(path: string, inputs: string[], scoreAll: () => Promise<ScoreResult>): Promise<ScoreResult> {
  const output = Output.file(path, SCORES, { inputs, onNotice: say });
  const result = await output.write(async () => {
    const scored = await scoreAll();
    await output.stage(output.marker, sampleLines(scored));
    return scored;
  });
  say(`Wrote the scores of ${plural(result.samples, "sample")} to ${path}`);
  return result;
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

async function asText(result: ScoreResult): Promise<string> {
  const { samples, definitions, references, runs, spreads, comparisons, resamples } = result;
  const { table } = await import("./table.js");
  const source = ({ name, column }: ScoreResult["references"]): string => (column ? `"${column}" of ${name}` : name);
  const several = references.most ? `, with up to ${references.most} references each` : "";
  const sections = [`${plural(samples, "sample")}, against ${source(references)}${several}`];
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
  const meanings = Object.entries(definitions).map(([name, meaning]) => `${name}: ${meaning}`);
  return [...sections, meanings.join("\n")].join("\n\n");
}
