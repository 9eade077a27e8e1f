import { join } from "node:path";
import type { Command } from "commander";
import { grouped, plural } from "../core/counting.js";
import { readConfig } from "../mine/config/load.js";
import type { TrainingInput } from "../models/config.js";
import type { TrainingProgress, TrainingStart } from "../models/training/events.js";
import type { EpochRecord } from "../models/training/run-state.js";
import type { TrainResult } from "../models/training/train.js";
import { flag, overridesOf, setOption } from "./config-flags.js";
import { BACKEND_HELP, describeUnseen } from "./model-flags.js";
import { duration, figure, print, printJson, say, warn } from "./output.js";
import { openProgressBar } from "./progress-bar.js";

interface Flags {
  readonly output: string;
  readonly config?: string;
  readonly set?: readonly string[];
  readonly resume?: boolean;
  readonly force?: boolean;
  readonly json?: boolean;
}

const SECONDS_BETWEEN_LINES = 20;

/** Each sets the config key of its name. */
const KEY_FLAGS = [
  ["model", "--model <name>", "code2seq, treelstm or code2vec"],
  ["size", "--size <size>", "default, as in the model's paper, or small, for a laptop"],
  ["task", "--task <task>", "generation, the default, or classification"],
  ["epochs", "--epochs <count>", "the most passes over the data"],
  ["seed", "--seed <number>", "decides the first weights, the order and dropout"],
  ["validationShare", "--validation-share <share>", "validate on this share of the training samples, such as 0.1"],
  ["backend", "--backend <name>", BACKEND_HELP],
] as const;

export function addTrain(program: Command): void {
  const command = program
    .command("train")
    .description("train a model on a mined dataset")
    .argument("<dataset>", "a folder that `treemill mine` wrote")
    .requiredOption("-o, --output <folder>", "the folder for the model");
  for (const [, spelling, description] of KEY_FLAGS) command.option(spelling, description);
  command
    .option("--config <file>", "a YAML file of training keys")
    .addOption(setOption("a training key, as in batchSize=128"))
    .option("--resume", "go on with the run in the output folder")
    .option("--force", "replace the model in the output folder")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      `
Examples:
  treemill train dataset --model code2seq -o model
  treemill train dataset --model treelstm --size small --validation-share 0.1 -o model
  treemill train dataset -o model --resume --epochs 50`,
    )
    .action(run);
}

async function run(dataset: string, flags: Flags & Record<string, string | undefined>): Promise<void> {
  const overrides = KEY_FLAGS.flatMap(([key, spelling]) => {
    const value = flags[key];
    return flag(spelling.split(" ")[0], key, value && Number.isFinite(Number(value)) ? Number(value) : value);
  });
  const example = '"model: code2seq" and "epochs: 10"';
  const [input, locate] = await readConfig(flags.config, [...overridesOf({ set: flags.set }), ...overrides], example);
  const { train } = await import("../models/training/train.js");

  const stopper = new AbortController();
  const progress = await openTrainingProgress();
  let hasStarted = false;
  for (const signal of ["SIGINT", "SIGTERM"]) {
    // Only once, so that a second Ctrl-C does not wait for the save.
    process.once(signal, () => stopper.abort(signal));
  }
  try {
    const result = await train(dataset, flags.output, input as TrainingInput, {
      force: flags.force,
      resume: flags.resume,
      locate,
      signal: stopper.signal,
      onWarning: warn,
      onProgress: progress.update,
      onStart(start) {
        hasStarted = true;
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
  } catch (error) {
    if (!stopper.signal.aborted || error !== stopper.signal.reason) throw error;
    say(
      hasStarted ? `Interrupted, and saved in ${flags.output}. Go on with --resume.` : "Interrupted before training.",
    );
    process.kill(process.pid, error as string);
  }
}

async function openTrainingProgress(): Promise<{ update: (progress: TrainingProgress) => void; stop: () => void }> {
  const bar = await openProgressBar(SECONDS_BETWEEN_LINES);
  let stage = "";
  let doneAtStart = 0;
  return {
    update({ phase, epoch, done, total, loss }) {
      const name = { survey: "counting words", train: `epoch ${epoch}`, validate: `validating epoch ${epoch}` }[phase];
      if (name !== stage) {
        bar.stop();
        [stage, doneAtStart] = [name, done];
      }
      bar.update(done, total, (seconds) => {
        const rate = (done - doneAtStart) / seconds;
        const ofLoss = loss === undefined ? "" : `, loss ${loss.toFixed(2)}`;
        return `${name}${ofLoss}, ${grouped(Math.round(rate))} samples/s, ${duration((total - done) / rate)} left`;
      });
    },
    stop: bar.stop,
  };
}

function describeStart({
  config,
  backend,
  samples,
  parameters,
  vocabularySizes,
  unseen,
  resumedAfter,
}: TrainingStart): string {
  const sizes = Object.entries(vocabularySizes).map(([name, size]) => `${name} ${grouped(size)}`);
  const lines = [
    `Training ${config.name} (${plural(parameters, "parameter")}) on ${backend.description}`,
    `${plural(samples.train, "sample")} for training and ${grouped(samples.val)} for validation. Vocabularies: ${sizes.join(", ")}.`,
    `${describeUnseen(unseen)} of the validation samples.`,
  ];
  if (backend.name === "wasm" && config.backend === "auto") {
    lines.push("`treemill setup tensorflow` installs a backend that is several times as fast.");
  }
  if (resumedAfter !== null) lines.push(`Going on after step ${grouped(resumedAfter)}.`);
  return lines.join("\n");
}

function describeScores({ metrics }: EpochRecord): string {
  return Object.entries(metrics)
    .filter(([name]) => !["precision", "recall"].includes(name))
    .map(([name, value]) => `${name} ${figure(value)}`)
    .join(", ");
}

function describeEpoch(record: EpochRecord): string {
  const { epoch, trainLoss, valLoss, seconds, isBest } = record;
  const losses = `loss ${trainLoss.toFixed(2)}; validation loss ${valLoss?.toFixed(2) ?? "unknown, since all its labels are new"}`;
  return `Epoch ${epoch}: ${losses}, ${describeScores(record)}; ${duration(seconds)}${isBest ? "; the best so far" : ""}`;
}

function describeResult({ config, backend, history, best, stoppedEarly, outputDir }: TrainResult): string {
  const seconds = history.reduce((sum, record) => sum + record.seconds, 0);
  const stop = stoppedEarly ? `, and stopped after ${config.patience} without progress` : "";
  return [
    `Trained ${config.name} for ${plural(history.length, "epoch")} in ${duration(seconds)} on ${backend.description}${stop}.`,
    `Kept epoch ${best.epoch}. In validation: ${describeScores(best)}.`,
    `The model is in ${outputDir}, and its curves in ${join(outputDir, "curves.svg")}`,
  ].join("\n");
}
