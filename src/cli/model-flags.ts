// What the commands share that put data to a model. Their flags are defined here alone, so each means the same in all.
import { Option, type Command } from "commander";
import { grouped, plural } from "../core/counting.js";
import { UsageError } from "../core/errors.js";
import type { Skipped } from "../dataset/metadata.js";
import type { DataOptions, DataReport } from "../evaluate/example.js";
import { backendChoices } from "../models/backends/registry.js";
import type { ModelCommand } from "../models/load-model.js";
import { modelTasks, type Model, type ModelTask, type Unseen } from "../models/model.js";
import type { ReadPath } from "../runtime/output/paths.js";
import { columnOption, parseColumns } from "./column-flag.js";
import { countFrom, overridesOf, setOption } from "./config-flags.js";
import { say, warn } from "./output.js";
import { openProgressBar } from "./progress-bar.js";
import { encodingOption, listsOption, parseTextFlags, type TextFlags } from "./text-flags.js";
import { DATASET_KEYS, idleFor, refuseFlags, refuseIdleKeys } from "./unused-flags.js";

export interface ProgramFlags {
  readonly modelBatch?: number;
  readonly modelTimeout?: number;
}

export interface ModelFlags
  extends ProgramFlags, Pick<DataOptions, "references" | "holdout" | "language" | "label" | "limit"> {
  readonly backend?: string;
  readonly trustRemoteCode?: boolean;
  readonly modelCommand?: string;
  readonly task?: ModelTask;
  readonly column?: readonly string[];
  readonly set?: readonly string[];
  readonly namesFrom?: string;
  readonly namesCommand?: string;
  readonly output?: string;
  readonly json?: boolean;
}

/** A command's model, and its data. */
export interface ModelAndData {
  readonly model: Model;
  readonly data: string[];
  readonly options: DataOptions;
  /** All that the command reads. */
  readonly inputs: () => ReadPath[];
}

export const BACKEND_HELP = `${backendChoices.join(", ")}; by default the best that is installed`;
export const MODEL_HELP = "a folder that `treemill train` wrote; leave it out with --model-command";
export const DATA_HELP = "source files, folders, archives, tables, files with one snippet per line, or one dataset";
export const AS_MINED_HELP = "give only the samples that a dataset of this source would hold, exactly as it would";
export const TRUST_HELP = "let a Hugging Face model run the Python code that comes with it";
const COLUMN_ROLES = ["input", "second", "reference", "id", "holdout", "language", "project"] as const;
const SECONDS_BETWEEN_LINES = 20;

export function addModelFlags(command: Command): Command {
  return command
    .option("--holdout <name>", "train, val or test; by default test, though predict and embed take all of a source")
    .option("--limit <count>", "take only the first so many samples", countFrom(1))
    .option("--language <name>", "of the code; by default the model's or the dataset's, and java for snippets")
    .option("--label <name>", 'for a model that reads text: the answer to hide from it, such as "function name"')
    .addOption(columnOption(COLUMN_ROLES))
    .addOption(encodingOption())
    .addOption(setOption("a key of the config by which code is mined, as in limits.maxParseSeconds=60"))
    .option("--backend <name>", BACKEND_HELP)
    .option("--trust-remote-code", TRUST_HELP)
    .option("--model-command <command>", "in place of a folder: a program that answers JSON lines")
    .option("--model-batch <count>", "the most inputs in one request to that program; by default 32", countFrom(1))
    .option("--model-timeout <seconds>", "how long to wait for one of its answers; by default 600", countFrom(1))
    .option("--json", "print the result as JSON");
}

/** For the commands that score answers. */
export function addReferenceFlags(command: Command): Command {
  const task = new Option(
    "--task <task>",
    "of --model-command, where no dataset or label says it; it picks the metrics",
  );
  return command
    .option("--references <file>", "the right answers, where the data has only inputs")
    .addOption(listsOption())
    .addOption(task.choices(modelTasks));
}

export function programOf(command: string, { modelBatch, modelTimeout }: ProgramFlags): ModelCommand {
  return { command, batchSize: modelBatch, timeoutSeconds: modelTimeout };
}

/** Opens the model that the arguments name, and refuses the flags that it has no use for. */
export async function withModel(
  command: Command,
  mostInputs: number,
  use: (opened: ModelAndData) => Promise<void>,
): Promise<void> {
  const flags = command.opts<ModelFlags & TextFlags>();
  const { modelCommand, references, holdout, language, label, limit } = flags;
  const data = [...command.args];
  const source = modelCommand === undefined ? data.shift() : { ...programOf(modelCommand, flags), task: flags.task };
  if (source === undefined || data.length === 0)
    throw new UsageError("Give a model and its input: a model's folder first, or else --model-command.");
  if (data.length > mostInputs)
    throw new UsageError(`${command.name()} takes a model's folder or --model-command, and then one input.`);
  if (modelCommand === undefined)
    refuseFlags(command, ["--task"], "goes with --model-command: a saved model knows its own");
  if ((modelCommand ?? flags.namesCommand) === undefined)
    refuseFlags(command, ["--model-batch", "--model-timeout"], "goes with --model-command");
  const notices = { onWarning: warn, onNotice: say };
  const options: DataOptions = {
    ...{ references, holdout, language, label, limit, ...notices, onSkipped: warnOfSkipped },
    ...parseTextFlags(flags, [...data, references]),
    columns: parseColumns(flags.column, COLUMN_ROLES),
    mining: overridesOf({ set: flags.set }),
  };
  refuseIdleKeys(options.mining ?? [], {
    ...idleFor(DATASET_KEYS, `${command.name()} makes no dataset`),
    filters: command.name() !== "evaluate" && !command.opts().asMined && "filters apply only to the samples as mined",
  });

  const { loadModel } = await import("../models/load-model.js");
  const { kindOf } = await import("../models/registry.js");
  const { filesRead } = await import("../evaluate/data-kinds.js");
  const model = await loadModel(source, { backend: flags.backend, trustRemoteCode: flags.trustRemoteCode, ...notices });
  try {
    const name = model.name ?? "a model command";
    if (!model.backend) refuseFlags(command, ["--backend"], `does nothing: ${name} runs on no backend of treemill's`);
    if (!(model.name && kindOf({ name: model.name }).runsCode))
      refuseFlags(command, ["--trust-remote-code"], `does nothing: treemill loads no code for ${name}`);
    if (!model.hasBeam) refuseFlags(command, ["--beam"], `does nothing: treemill runs no beam search for ${name}`);
    if (!model.hasAttention)
      refuseFlags(command, ["--attention", "--lines"], `does nothing: ${name} gives no attention`);
    say(`Using ${model.description}`);
    await use({ model, data, options, inputs: () => filesRead(data, references, flags.namesFrom, model.files) });
  } finally {
    await model.close();
  }
}

/** Shows a progress bar while `run` does. `pause` clears the bar, so that a result can be printed. */
export async function withProgress<Result>(
  run: (onProgress: (progress: { done: number; total?: number }) => void, pause: () => void) => Promise<Result>,
): Promise<Result> {
  const bar = await openProgressBar(SECONDS_BETWEEN_LINES);
  return run(({ done, total }) => {
    if (total) bar.update(done, total, () => `${grouped(done)}/${plural(total, "sample")}`);
  }, bar.stop).finally(bar.stop);
}

/** What JSON output says of the model. */
export function aboutModel({ name, description, backend }: Model): object {
  return { model: name ?? description, backend };
}

export function warnOfSkipped({ id, path, reason, message }: Skipped): void {
  warn(`${id ?? path}: ${reason}: ${message}`);
}

export function describeUnseen({ words, unseenWords, labels, unseenLabels }: Unseen, withLabels = true): string {
  const share = (part: number, whole: number, noun: string): string =>
    `${grouped(part)} of ${plural(whole, noun)} (${((100 * part) / (whole || 1)).toFixed(1)}%)`;
  const ofLabels = withLabels ? `, and a word of ${share(unseenLabels, labels, "label")}` : "";
  return `Unknown to the model: ${share(unseenWords, words, "input word")}${ofLabels}`;
}

export function describeData(model: Model, { samples, files, noun, dropped, unseen }: DataReport): string {
  const unit = model.reads?.samples?.unit === "function" ? "function" : "sample";
  const leftOut = Object.entries(dropped).map(([reason, count]) => `; ${grouped(count)} left out: ${reason}`);
  const place = files > 0 ? ` in ${plural(files, noun)}` : "";
  return `Read ${plural(samples, unit)}${place}${leftOut.join("")}.${unseen ? ` ${describeUnseen(unseen, false)}.` : ""}`;
}

/** By class, as JSON has them. */
export function byClass({ classes = [] }: Model, probabilities?: Float32Array): Record<string, number> | undefined {
  return probabilities && Object.fromEntries(classes.map((label, at) => [label, probabilities[at]]));
}
