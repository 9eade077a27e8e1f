// The ways to tell that two training samples are copies, from what a dataset or a table keeps of them.
import { NameTable } from "../../core/name-table.js";
import type { Manifest } from "../../dataset/manifest.js";
import type { MetadataLine } from "../../dataset/metadata.js";
import { readMetadata, type LocatedPart } from "../../dataset/open-dataset.js";
import type { DecodedSample } from "../../dataset/storage.js";
import { storedView } from "../../dataset/stored-tokens.js";
import { labelText } from "../../metrics/label-text.js";
import { bothSides } from "../../similarity/both-sides.js";
import { fingerprintOf } from "../../similarity/fingerprint.js";
import { DEFAULT_NEAR, type NearOptions } from "../../similarity/near-test.js";
import { HASH_LENGTH, SketchList, sketchTokens, type Sketches } from "../../similarity/sketch.js";
import { sketchText } from "../../similarity/text-tokens.js";
import { NO_NAME, type ClassedRows } from "../../similarity/versions.js";
import type { TrainingEvents } from "./events.js";
import { forEachSample, type SampleSet } from "./training-data.js";

export interface SampleComparison {
  readonly sketches: Sketches;
  /** Null for exact copies only. */
  readonly near: NearOptions | null;
  /** Where a row has several sketches. */
  readonly rowOf?: (sketch: number) => number;
}

export interface TrainingPair {
  /** These two as they are written. */
  readonly input: string;
  readonly answer: string;
  readonly sample: DecodedSample;
}

export function compareByFingerprint({ buffer, length }: BigUint64Array): SampleComparison {
  const halves = new Int32Array(buffer);
  const get = (index: number): Int32Array => halves.subarray(index * HASH_LENGTH, (index + 1) * HASH_LENGTH);
  return { sketches: { count: length, get }, near: null };
}

/** By the input as it is written, by the words that the model gets of it, and by the answer unless that is a class. */
export function comparePairs(pairs: readonly TrainingPair[], hasClasses: boolean): SampleComparison[] {
  const [written, read, answers] = [new SketchList(), new SketchList(), new SketchList()];
  for (const { input, answer, sample } of pairs) {
    written.add(sketchText(input));
    read.add(sketchTokens(sample.tokens ?? [], "exact"));
    if (!hasClasses) answers.add(sketchText(answer));
  }
  return [
    { ...(hasClasses ? { sketches: written } : bothSides(written, answers, DEFAULT_NEAR)), near: DEFAULT_NEAR },
    { sketches: read, near: null },
  ];
}

/** For rows of two inputs: by each of the two alone, on whichever side it stands. */
export function compareSides(pairs: readonly TrainingPair[]): SampleComparison {
  // A function is often in hundreds of pairs.
  const [texts, distinct] = [new NameTable(), new SketchList()];
  const sides = Int32Array.from(
    pairs.flatMap(({ sample: { text = "", second = "" } }) => [texts.intern(text), texts.intern(second)]),
  );
  for (const text of texts.names) distinct.add(sketchText(text));
  const sketches = { count: sides.length, get: (side: number): Int32Array => distinct.get(sides[side]) };
  return { sketches, near: DEFAULT_NEAR, rowOf: (side) => side >> 1 };
}

/** No parser has read the rows, so their functions' names are not known. */
export function classesOfPairs(pairs: readonly TrainingPair[]): Omit<ClassedRows, "sketches"> {
  const keys = new NameTable();
  const classes = Int32Array.from(pairs, ({ sample }) => keys.intern(sample.label));
  return { names: classes.map(() => NO_NAME), classes };
}

/** `samples` are all those of `part`. */
export async function compareAsStored(
  samples: SampleSet,
  manifest: Manifest,
  part: LocatedPart,
  events: TrainingEvents,
): Promise<SampleComparison> {
  const [sketches, view, metadata] = [new SketchList(), storedView(manifest, part.storage), readMetadata(part)];
  const add = async (sample: DecodedSample): Promise<void> => {
    const { otherTokens } = (await metadata.next()).value as MetadataLine;
    sketches.add(sketchTokens(view.tokensOf(sample, otherTokens)));
  };
  await forEachSample(samples, events, add, { phase: "copies", epoch: 0 }).finally(() => metadata.return(undefined));
  return { sketches, near: view.near };
}

/**
 * For rows whose labels are texts, such as the fixed code: by both sides. `stored` is from `compareAsStored`. Stored tokens
 * differ a little from a text's, so a label that is another row's code exactly is found by its fingerprint.
 */
export async function compareLabels(
  stored: Sketches,
  manifest: Manifest,
  part: LocatedPart,
): Promise<SampleComparison[]> {
  const view = storedView(manifest, part.storage);
  const [answers, codePrints, answerPrints] = [new SketchList(), new SketchList(), new SketchList()];
  let hasTexts = false;
  for await (const { label, fingerprint, path } of readMetadata(part)) {
    const text = labelText(label);
    const isText = /\s/.test(text);
    hasTexts ||= isText;
    answers.add(sketchTokens(isText ? view.tokensOfText(text) : []));
    codePrints.add(sketchTokens([fingerprint ?? path]));
    answerPrints.add(sketchTokens(isText ? [fingerprintOf(text)] : []));
  }
  if (!hasTexts) return [];
  return [
    { ...bothSides(stored, answers, view.near), near: view.near },
    { ...bothSides(codePrints, answerPrints, DEFAULT_NEAR), near: null },
  ];
}
