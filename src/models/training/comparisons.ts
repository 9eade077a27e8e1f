// The ways to tell that two training samples are copies, from what a dataset or a table keeps of them.
import type { ContextList, DecodedSample } from "../../dataset/storage.js";
import { sketchText } from "../../similarity/leaks.js";
import { DEFAULT_NEAR, type NearOptions } from "../../similarity/near-test.js";
import { HASH_LENGTH, SketchList, sketchTokens, type Sketches } from "../../similarity/sketch.js";
import { EMPTY_TOKEN } from "../../tree/tree.js";
import type { TrainingEvents } from "./events.js";
import { forEachSample, type SampleSet } from "./training-data.js";

export interface SampleComparison {
  readonly sketches: Sketches;
  /** Null for exact copies only. */
  readonly near: NearOptions | null;
}

export interface TrainingPair {
  /** As it is written. */
  readonly input: string;
  readonly sample: DecodedSample;
}

// Path contexts do not say how often a token occurs. Code of 20 tokens nearly always has this many distinct ones.
const NEAR_BY_CONTEXTS: NearOptions = { ...DEFAULT_NEAR, minTokens: 6 };

// Nearly all code has these, so they say nothing of copies.
const DELIMITER = /^(?:[()[\]{};.,]|::?|%2C)$/;

export function compareByFingerprint({ buffer, length }: BigUint64Array): SampleComparison {
  const halves = new Int32Array(buffer);
  const get = (index: number): Int32Array => halves.subarray(index * HASH_LENGTH, (index + 1) * HASH_LENGTH);
  return { sketches: { count: length, get }, near: null };
}

/** By the input as it is written, and by the words that the model gets of it. */
export function comparePairs(pairs: readonly TrainingPair[]): SampleComparison[] {
  const [written, read] = [new SketchList(), new SketchList()];
  for (const { input, sample } of pairs) {
    written.add(sketchText(input));
    read.add(sketchTokens(sample.tokens ?? [], "exact"));
  }
  return [
    { sketches: written, near: DEFAULT_NEAR },
    { sketches: read, near: null },
  ];
}

export async function compareAsStored(samples: SampleSet, events: TrainingEvents): Promise<SampleComparison> {
  const sketches = new SketchList();
  let near = DEFAULT_NEAR;
  const add = ({ tokens, ast, contexts = [] }: DecodedSample): void => {
    if (!tokens && !ast) near = NEAR_BY_CONTEXTS;
    const all = tokens ?? ast?.map(({ token }) => token) ?? distinctEnds(contexts);
    sketches.add(sketchTokens(all.filter((token) => token !== EMPTY_TOKEN && !DELIMITER.test(token))));
  };
  await forEachSample(samples, events, add, { phase: "copies", epoch: 0 });
  return { sketches, near };
}

/** Sorted, since a cap draws contexts in another order for each sample. */
function distinctEnds(contexts: ContextList): string[] {
  const ends = new Set<string>();
  for (let at = 0; at < contexts.length; at++) {
    const context = contexts.at(at);
    if (context) ends.add(context.start).add(context.end);
  }
  return [...ends].sort();
}
