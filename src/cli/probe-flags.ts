// What the commands share that put text to any model, or rewrite code.
import { join } from "node:path";
import { InvalidArgumentError, Option, type Command } from "commander";
import { grouped, plural } from "../core/counting.js";
import { UsageError } from "../core/errors.js";
import type { NameOptions } from "../probe/namers.js";
import type { ProbeOptions } from "../probe/probe.js";
import type { RewriteOptions } from "../probe/transform/rewriter.js";
import type { CommandModel } from "../models/command-model.js";
import type { Model } from "../models/model.js";
import type { PairColumns } from "../inputs/input.js";
import { countFrom } from "./config-flags.js";
import { warnOfSkipped, withModel, type ModelFlags } from "./model-flags.js";
import { say } from "./output.js";
import { parseColumns } from "./column-flag.js";
import { openProgressBar } from "./progress-bar.js";

export interface CommandFlags extends ModelFlags, Pick<ProbeOptions, "language" | "label" | "holdout" | "limit"> {
  readonly modelCommand?: string;
  readonly modelBatch?: number;
  readonly modelTimeout?: number;
}

export interface NameFlags {
  readonly namesFrom?: string;
  readonly namesCommand?: string;
  readonly seed?: number;
}

export type RewriteFlags = NameFlags & Pick<RewriteOptions, "sites" | "names" | "privateOnly" | "keep" | "swallow">;

export const MODEL_HELP = "a folder that `treemill train` wrote; leave it out with --model-command";
const SECONDS_BETWEEN_LINES = 20;

export function addCommandFlags(command: Command): Command {
  return command
    .option("--model-command <command>", "in place of a folder: a program that answers JSON lines")
    .option("--model-batch <count>", "the most inputs in one request to it; by default 32", countFrom(1))
    .option("--model-timeout <seconds>", "how long to wait for one answer; by default 600", countFrom(1))
    .option("--label <name>", 'for a command: "function name" makes that the answer, and hides it from the model')
    .option("--language <name>", "of snippets; by default that of the model's dataset, or else java");
}

export function addNameFlags(command: Command): Command {
  return command
    .option("--names-from <path>", "code whose names are drawn; by default the input's own")
    .option("--names-command <command>", "a model that fills masks, or gives vectors")
    .option("--seed <number>", "for sites and names", countFrom(0));
}

export function addRewriteFlags(command: Command): Command {
  command
    .addOption(
      new Option("--sites <which>", "of those where it applies; by default the first").choices([
        "first",
        "random",
        "all",
      ]),
    )
    .option("--names <source>", "of new names: random, corpus, embedding or mask")
    .option("--private-only", "rename-method leaves methods that other files may call")
    .option("--keep <names>", "names that no renaming may change, with commas between", namesIn)
    .option("--swallow", "the inserted catch prints the exception and goes on, which changes the meaning");
  return addNameFlags(command);
}

function namesIn(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(/[\s,]+/)];
}

export function share(text: string): number {
  if (Number(text) > 0 && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError("Expected a share above 0 and up to 1, such as 0.5.");
}

export function withoutCommas(values: readonly string[] | undefined): string[] | undefined {
  return values?.flatMap((value) => value.split(",").filter(Boolean));
}

/** The model's folder, unless a command stands in for it, and the data. */
export function splitArguments(command: Command, most = Infinity): [folder: string | undefined, data: string[]] {
  const { modelCommand } = command.opts<CommandFlags>();
  const [folder, ...data] = modelCommand === undefined ? command.args : [undefined, ...command.args];
  if (data.length === 0)
    throw new UsageError("Give a model and its input: a model's folder first, or else --model-command.");
  if (data.length > most)
    throw new UsageError(`${command.name()} takes a model's folder or --model-command, and then one input.`);
  return [folder, data as string[]];
}

async function withCommand(
  text: string,
  flags: CommandFlags,
  use: (model: CommandModel) => Promise<void>,
): Promise<void> {
  const { CommandModel } = await import("../models/command-model.js");
  const model = new CommandModel(text, { batchSize: flags.modelBatch, timeoutSeconds: flags.modelTimeout });
  await use(model).finally(() => model.close());
}

export function withAnyModel(
  folder: string | undefined,
  flags: CommandFlags,
  use: (model: Model) => Promise<void>,
): Promise<void> {
  return folder === undefined
    ? withCommand(flags.modelCommand ?? "", flags, use)
    : withModel(folder, { ...flags, column: [] }, use);
}

export function withNames(
  flags: NameFlags & CommandFlags,
  use: (options: NameOptions) => Promise<void>,
): Promise<void> {
  const { namesCommand, namesFrom } = flags;
  return namesCommand === undefined
    ? use({ namesFrom })
    : withCommand(namesCommand, flags, (namesModel) => use({ namesFrom, namesModel }));
}

export function columnsOf({ column }: ModelFlags): PairColumns {
  return parseColumns(column, ["input", "reference", "id"]);
}

/** With a progress bar while `run` does. */
export async function withProbeOptions<Result>(
  flags: CommandFlags,
  run: (options: ProbeOptions & { readonly pause: () => void }) => Promise<Result>,
): Promise<Result> {
  const bar = await openProgressBar(SECONDS_BETWEEN_LINES);
  const { language, label, holdout, limit, references } = flags;
  return run({
    ...{ language, label, holdout, limit, references, columns: columnsOf(flags), pause: bar.stop },
    onSkipped: warnOfSkipped,
    onProgress: ({ done, total }) => bar.update(done, total, () => `${grouped(done)}/${plural(total, "sample")}`),
  }).finally(bar.stop);
}

export function sayWhereReportIs(folder: string | undefined): void {
  say(
    folder === undefined
      ? "With -o FOLDER, this writes a report page too."
      : `The report is ${join(folder, "report.html")}`,
  );
}
