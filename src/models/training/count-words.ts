import { WordCounter } from "../../core/word-counter.js";
import type { DecodedSample } from "../../dataset/storage.js";
import type { TrainingRun } from "../model-kind.js";
import { forEachSample } from "./training-data.js";

interface WordCounts {
  /** By the vocabulary's name. */
  readonly counters: Readonly<Record<string, WordCounter>>;
  readonly commonestLabel: string;
}

/** Counts, for each vocabulary in `limits`, how many training samples have each word. */
export async function countWords(
  { data: { train }, events }: TrainingRun,
  limits: Readonly<Record<string, number | null>>,
  wordsOf: (sample: DecodedSample) => Record<string, Set<string>>,
): Promise<WordCounts> {
  const counters = Object.fromEntries(Object.entries(limits).map(([name, limit]) => [name, new WordCounter(limit)]));
  const labels = new WordCounter(1);
  const count = (sample: DecodedSample): void => {
    for (const [name, words] of Object.entries(wordsOf(sample))) {
      for (const word of words) counters[name].add(word);
    }
    labels.add(sample.label);
  };
  await forEachSample(train, count, (done) => {
    events.signal?.throwIfAborted();
    events.onProgress?.({ phase: "vocabularies", epoch: 0, done, total: train.lines.length });
  });
  const [commonestLabel] = labels.commonest().keys();
  return { counters, commonestLabel };
}
