import { setImmediate } from "node:timers/promises";
import type { StepConfig } from "../../core/step.js";
import { WordCounter } from "../../core/word-counter.js";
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

/** Counts, for each vocabulary in `limits`, how many training samples have each word. */
export async function countWords(
  train: SampleSet,
  events: TrainingEvents,
  limits: Readonly<Record<string, number | null>>,
  wordsOf: (sample: DecodedSample) => Record<string, Set<string>>,
): Promise<{ counters: Record<string, WordCounter>; commonestLabel: string }> {
  const counters = Object.fromEntries(Object.entries(limits).map(([name, limit]) => [name, new WordCounter(limit)]));
  const labels = new WordCounter(1);
  const count = (sample: DecodedSample): void => {
    for (const [name, words] of Object.entries(wordsOf(sample))) {
      for (const word of words) counters[name].add(word);
    }
    labels.add(sample.label);
  };
  await forEachSample(train, events, count, { phase: "vocabularies", epoch: 0 });
  const [commonestLabel] = labels.commonest().keys();
  return { counters, commonestLabel };
}
