// Counts the words of the training samples a piece at a time, so that threads can share the work.
import { setImmediate } from "node:timers/promises";
import { piecesOf, startedAhead } from "../../core/pieces.js";
import { WordCounter } from "../../core/word-counter.js";
import type { DecodedSample } from "../../dataset/storage.js";
import type { TrainingEvents } from "./events.js";
import { openSamples, type SampleReader } from "./sample-file.js";
import type { SampleSet } from "./training-data.js";

/** A sample's distinct words, by vocabulary. */
export type WordsOf = (sample: DecodedSample) => Record<string, Iterable<string>>;

/** For each vocabulary, how many samples have each word, in the order in which they were first seen. */
export type Tally = Record<string, Map<string, number>>;

interface CountingOptions {
  /** Threads that make the same tallies in this one's place. */
  readonly pool?: { readonly maxThreads: number; run(lines: Int32Array): Promise<Tally> };
  /** For the vocabulary `labels`. It gets them in the order of the samples. */
  readonly spellLabel?: (label: string) => string;
}

const SAMPLES_A_PIECE = 500;

/** It adds the vocabulary `wholeLabels`. */
export function tallyOf(reader: SampleReader, lines: Int32Array, wordsOf: WordsOf): Tally {
  const tally: Tally = {};
  for (const line of lines) {
    const sample = reader.sample(line);
    for (const [name, words] of Object.entries({ ...wordsOf(sample), wholeLabels: [sample.label] })) {
      const counts = (tally[name] ??= new Map<string, number>());
      for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
  }
  return tally;
}

/** Counts, for each vocabulary in `limits`, how many training samples have each word. */
export async function countWords(
  { file, lines }: SampleSet,
  { signal, onProgress }: TrainingEvents,
  limits: Readonly<Record<string, number | null>>,
  wordsOf: WordsOf,
  { pool, spellLabel = String }: CountingOptions = {},
): Promise<{ counters: Record<string, WordCounter>; commonestLabel: string }> {
  const all = Object.entries({ ...limits, wholeLabels: 1 }).map(([name, limit]) => [name, new WordCounter(limit)]);
  const counters = Object.fromEntries(all) as Record<string, WordCounter>;
  const reader = await openSamples(file);
  // The pause lets a signal stop it.
  const start = (piece: Int32Array): Promise<Tally> =>
    pool?.run(piece) ?? setImmediate().then(() => tallyOf(reader, piece, wordsOf));
  let done = 0;
  try {
    for (const tally of startedAhead(piecesOf(lines, SAMPLES_A_PIECE), 2 * (pool?.maxThreads ?? 0), start)) {
      for (const [name, counts] of Object.entries(await tally))
        for (const [word, count] of counts) counters[name].add(name === "labels" ? spellLabel(word) : word, count);
      signal?.throwIfAborted();
      onProgress?.({ phase: "vocabularies", epoch: 0, done, total: lines.length });
      done += SAMPLES_A_PIECE;
    }
  } finally {
    reader.close?.();
  }
  const { wholeLabels, ...others } = counters;
  const [commonestLabel] = wholeLabels.commonest().keys();
  return { counters: others, commonestLabel };
}
