import type { Command } from "commander";
import { readConfig } from "../config/read-config.js";
import type { TrainingInput } from "../models/config.js";
import type { TrainOptions } from "../models/training/train.js";
import { describeVerdict } from "../models/verdict-text.js";
import type { ReuseOptions } from "../runtime/output/resume.js";
import { columnOption, parseColumns } from "./column-flag.js";
import { flag, overridesOf, setOption } from "./config-flags.js";
import { BACKEND_HELP, TRUST_HELP } from "./model-flags.js";
import { print, printJson, say, warn } from "./output.js";
import { addTextFlags, parseTextFlags, type TextFlags } from "./text-flags.js";
import { describeEpoch, describeResult, describeStart, openTrainingProgress } from "./training-progress.js";

interface TrainFlags
  extends
    ReuseOptions,
    TextFlags,
    Pick<TrainOptions, "references" | "validation" | "validationReferences" | "trustRemoteCode"> {
  readonly column?: readonly string[];
  readonly reverse?: boolean;
  readonly output: string;
  readonly config?: string;
  readonly set?: readonly string[];
  readonly json?: boolean;
}

const ROLES = ["input", "second", "reference", "holdout"] as const;

/** Each sets the config key of its name. */
const KEY_FLAGS = [
  ["model", "--model <name>", "such as code2seq, retrieval or huggingface:NAME; by default the best for the data"],
  ["size", "--size <size>", "default, or small, for a laptop"],
  ["task", "--task <task>", "generation, the default, or classification; for huggingface, also search or clone-search"],
  ["epochs", "--epochs <count>", "the most passes over the data"],
  ["seed", "--seed <number>", "decides the first weights, the order and dropout"],
  ["validationShare", "--validation-share <share>", "validate on this share of the training samples, such as 0.1"],
  ["backend", "--backend <name>", BACKEND_HELP],
] as const;

export function addTrain(program: Command): void {
  const command = program
    .command("train")
    .description("train a model on a mined dataset, or on pairs of texts")
    .argument(
      "<dataset>",
      "a folder that `treemill mine` wrote; for a model of tokens, also a table or a file of one input per line",
    )
    .requiredOption("-o, --output <folder>", "the folder for the model");
  for (const [, spelling, description] of KEY_FLAGS) command.option(spelling, description);
  addTextFlags(command)
    .option("--reverse", "learn the code from the label, or a table's input from its reference")
    .option("--references <file>", "the answers, one per line, where <dataset> has only inputs")
    .option("--validation <file>", "pairs to validate on; by default a tenth of <dataset>")
    .option("--validation-references <file>", "the answers, one per line, where --validation has only inputs")
    .addOption(columnOption(ROLES))
    .option("--config <file>", "a YAML file of training keys")
    .addOption(setOption("a training key, as in batchSize=128"))
    .option("--trust-remote-code", TRUST_HELP)
    .option("--resume", "go on with the run in the output folder; where there is none, start")
    .option("--force", "replace the model in the output folder; with --resume, only if it cannot go on")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      `
Examples:
  treemill train dataset -o model
  treemill train dataset --model treelstm --size small --validation-share 0.1 -o model
  treemill train dataset -o model --resume --epochs 50
  treemill train dataset --model huggingface:microsoft/codebert-base --task classification -o model
  treemill train pairs.jsonl --model retrieval --column input=question --column reference=code -o model
  treemill train train.buggy --references train.fixed --model seq2seq -o model`,
    )
    .action(run);
}

async function run(dataset: string, flags: TrainFlags & Record<string, string | undefined>): Promise<void> {
  const overrides = KEY_FLAGS.flatMap(([key, spelling]) => {
    const value = flags[key];
    return flag(spelling.split(" ")[0], key, value && Number.isFinite(Number(value)) ? Number(value) : value);
  });
  overrides.push(...flag("--reverse", "reverse", flags.reverse));
  const example = '"model: code2seq" and "epochs: 10"';
  const [input, locate] = await readConfig(flags.config, [...overridesOf({ set: flags.set }), ...overrides], example);
  const { backend } = input as { backend?: unknown };
  if (typeof backend === "string") await (await import("../models/backends/registry.js")).refuseIdleGpus(backend);
  const { train } = await import("../models/training/train.js");

  const stopper = new AbortController();
  const progress = await openTrainingProgress();
  let isSaved = false;
  for (const signal of ["SIGINT", "SIGTERM"]) {
    // Only once, so that a second Ctrl-C does not wait for the save.
    process.once(signal, () => stopper.abort(signal));
  }
  try {
    const result = await train(dataset, flags.output, input as TrainingInput, {
      ...flags,
      ...parseTextFlags(flags, [dataset, flags.references, flags.validation, flags.validationReferences]),
      columns: parseColumns(flags.column, ROLES),
      configFile: flags.config,
      locate,
      signal: stopper.signal,
      onWarning: warn,
      onNotice: say,
      onProgress: progress.update,
      onStart(start) {
        isSaved = start.hasCheckpoints;
        progress.stop();
        say(describeStart(start));
      },
      onEpoch(record) {
        progress.stop();
        say(describeEpoch(record));
      },
    }).finally(progress.stop);
    if (result.newEpochs === 0) {
      const more = result.stoppedEarly ? "--set patience=N" : "--epochs N";
      warn(`The run had finished, so nothing was trained. For more, pass ${more} with a greater N.`);
    }
    if (flags.json) printJson(result);
    else print(describeResult(result));
    const fault = result.verdict && describeVerdict(result.verdict, "the validation samples");
    if (fault) warn(fault);
  } catch (error) {
    if (!stopper.signal.aborted || error !== stopper.signal.reason) throw error;
    say(
      isSaved
        ? `Interrupted, and saved in ${flags.output}. Go on with --resume.`
        : "Interrupted before anything was saved.",
    );
    process.kill(process.pid, error as string);
  }
}
