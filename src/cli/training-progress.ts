import { join } from "node:path";
import { grouped, plural } from "../core/counting.js";
import type { TrainingProgress, TrainingStart, EpochRecord } from "../models/training/events.js";
import type { TrainResult } from "../models/training/train.js";
import { describeUnseen } from "./model-flags.js";
import { duration, figure } from "./output.js";
import { openProgressBar } from "./progress-bar.js";

const SECONDS_BETWEEN_LINES = 20;

export async function openTrainingProgress(): Promise<{
  update: (progress: TrainingProgress) => void;
  stop: () => void;
}> {
  const bar = await openProgressBar(SECONDS_BETWEEN_LINES);
  let stage = "";
  let doneAtStart = 0;
  return {
    update({ phase, epoch, done, total, loss }) {
      const name = {
        copies: "looking for copies",
        vocabularies: "counting words",
        vectors: "learning word vectors",
        train: `epoch ${epoch}`,
        validate: `validating epoch ${epoch}`,
      }[phase];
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

export function describeStart(start: TrainingStart): string {
  const { config, backend, samples, parameters, vocabularySizes, unseen, resumedAfter } = start;
  const device = start.device ?? backend?.description;
  const sizes = Object.entries(vocabularySizes).map(([name, size]) => `${name} ${grouped(size)}`);
  const lines = [
    `Training ${config.name} (${plural(parameters, "parameter")})${device ? ` on ${device}` : ""}`,
    `${plural(samples.train, "sample")} for training and ${grouped(samples.val)} for validation.${sizes.length > 0 ? ` Vocabularies: ${sizes.join(", ")}.` : ""}`,
  ];
  if (unseen.labels > 0) lines.push(`${describeUnseen(unseen)} of the validation samples.`);
  if (backend?.name === "wasm" && config.backend === "auto") {
    lines.push("With a C compiler, `treemill setup native` builds a backend that is several times as fast.");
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

export function describeEpoch(record: EpochRecord): string {
  const { epoch, trainLoss, valLoss, seconds, isBest } = record;
  const losses = `loss ${trainLoss?.toFixed(2)}; validation loss ${valLoss?.toFixed(2) ?? "unknown, since all its labels are new"}`;
  return `Epoch ${epoch}: ${losses}, ${describeScores(record)}; ${duration(seconds)}${isBest ? "; the best so far" : ""}`;
}

export function describeResult(result: TrainResult): string {
  const { config, history, best, hasCheckpoints, stoppedEarly, outputDir } = result;
  const seconds = history.reduce((sum, record) => sum + record.seconds, 0);
  if (!hasCheckpoints) {
    const scores = describeScores(best);
    return `Trained ${config.name} in ${duration(seconds)}.${scores && ` In validation: ${scores}.`}\nThe model is in ${outputDir}`;
  }
  const stop = stoppedEarly ? `, and stopped after ${config.patience} without progress` : "";
  return [
    `Trained ${config.name} for ${plural(history.length, "epoch")} in ${duration(seconds)} on ${best.backend}${stop}.`,
    `Kept epoch ${best.epoch}. In validation: ${describeScores(best)}.`,
    `The model is in ${outputDir}, and its curves in ${join(outputDir, "curves.svg")}`,
  ].join("\n");
}
