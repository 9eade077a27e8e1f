import { setImmediate } from "node:timers/promises";
import type { StepConfig } from "../../core/step.js";
import type { Manifest } from "../../dataset/manifest.js";
import type { DecodedSample } from "../../dataset/storage.js";
import type { PairColumns } from "../../inputs/input.js";
import { openSamples, type SampleFile } from "./sample-file.js";

/** Some of the samples of a file. */
export interface SampleSet {
  readonly file: SampleFile;
  readonly lines: Int32Array;
}

export interface TrainingData {
  readonly origin:
    | { readonly manifest: Manifest; readonly storage: StepConfig; readonly language: string }
    | { readonly columns: PairColumns };
  readonly train: SampleSet;
  readonly val: SampleSet;
}

export function everyLine(file: SampleFile): SampleSet {
  return { file, lines: new Int32Array(file.offsets.length - 1).map((_, line) => line) };
}

const SAMPLES_BETWEEN_PAUSES = 500;

/** Pauses now and then, so that signals and progress get a turn. */
export async function forEachSample(
  { file, lines }: SampleSet,
  visit: (sample: DecodedSample) => void | Promise<void>,
  onPause: (done: number) => void,
): Promise<void> {
  const reader = await openSamples(file);
  try {
    for (const [done, line] of lines.entries()) {
      if (done % SAMPLES_BETWEEN_PAUSES === 0) onPause(await setImmediate(done));
      await visit(reader.sample(line));
    }
  } finally {
    reader.close?.();
  }
}
