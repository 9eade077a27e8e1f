import { setImmediate } from "node:timers/promises";
import type { StepConfig } from "../../core/step.js";
import type { Manifest } from "../../dataset/manifest.js";
import type { DecodedSample } from "../../dataset/storage.js";
import type { PairColumns } from "../../inputs/input.js";
import type { TrainingEvents, TrainingProgress } from "./events.js";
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
  /** Of the training samples, as fingerprints.bin has them. A dataset of format 1 or 2 has none. */
  readonly fingerprints?: Uint8Array;
}

export function everyLine(file: SampleFile): SampleSet {
  return { file, lines: new Int32Array(file.offsets.length - 1).map((_, line) => line) };
}

export function withoutValidation(train: SampleSet): Pick<TrainingData, "train" | "val"> {
  return { train, val: { file: train.file, lines: new Int32Array(0) } };
}

const SAMPLES_BETWEEN_PAUSES = 500;

/** Pauses now and then, so that a signal can stop it. With a `stage`, it reports its progress. */
export async function forEachSample(
  { file, lines }: SampleSet,
  { signal, onProgress }: TrainingEvents,
  visit: (sample: DecodedSample) => unknown,
  stage?: Pick<TrainingProgress, "phase" | "epoch">,
): Promise<void> {
  const reader = await openSamples(file);
  try {
    for (const [done, line] of lines.entries()) {
      if (done % SAMPLES_BETWEEN_PAUSES === 0) {
        await setImmediate();
        signal?.throwIfAborted();
        if (stage) onProgress?.({ ...stage, done, total: lines.length });
      }
      await visit(reader.sample(line));
    }
  } finally {
    reader.close?.();
  }
}
