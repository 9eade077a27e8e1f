import type { TrainingConfig } from "../config.js";
import type { EpochRecord } from "./events.js";

// On a small dataset, a whole decay each epoch would end the learning within a few dozen steps.
const STEPS_OF_A_WHOLE_DECAY = 500;

/** `epoch` counts from 1. */
export function learningRateOf(epoch: number, samples: number, config: TrainingConfig): number {
  const share = Math.min(1, Math.ceil(samples / config.batchSize) / STEPS_OF_A_WHOLE_DECAY);
  return config.learningRate * config.learningRateDecay ** ((epoch - 1) * share);
}

/** A falling loss counts as progress too, since a score on few samples can stand still for long. */
export function isOver(history: readonly EpochRecord[], { epochs, patience }: TrainingConfig): boolean {
  let [lowestLoss, lastProgress] = [Infinity, 0];
  for (const { epoch, valLoss, isBest } of history) {
    if (isBest || (valLoss ?? Infinity) < lowestLoss) lastProgress = epoch;
    lowestLoss = Math.min(lowestLoss, valLoss ?? Infinity);
  }
  return history.length >= epochs || history.length - lastProgress >= (patience ?? Infinity);
}

export function bestOf(history: readonly EpochRecord[]): EpochRecord | undefined {
  return history.findLast(({ isBest }) => isBest);
}
