import { grouped } from "../../core/counting.js";
import { numbersWhere } from "../../core/int-arrays.js";
import type { SplitCounts } from "../../dataset/manifest.js";
import { COPIES_FILE } from "../../dataset/metadata.js";
import { holdouts, type Holdout } from "../../dataset/sample.js";
import { KEPT, findCopies } from "../../similarity/copy-finder.js";
import type { Settings, Deduplication } from "../settings/types.js";
import type { CorpusIndex } from "./corpus-index.js";
import { reasonOf, destinationOfCopy } from "./destinations.js";
import { splitSamples } from "./split.js";

// Of two copies, the one whose holdout comes first here is kept. So a test set never loses a sample to the training set.
const PRIORITY: readonly Holdout[] = ["test", "val", "train", "data"];

/** Which holdout each sample of a corpus goes to, or why it is dropped. Plain data. */
export interface Assignment {
  /** One list for each batch. See destinations.ts. */
  readonly destinations: readonly Uint8Array[];
  readonly split?: SplitCounts;
  /** For each sample, KEPT or the number of the sample that it copies. Null without deduplication. */
  readonly originals: Int32Array | null;
}

/** Copies are dropped before the split, so that its shares are those of the samples that are written. */
export function assignSamples(
  corpus: CorpusIndex,
  { deduplicate, split }: Pick<Settings, "deduplicate" | "split">,
  warn: (message: string) => void,
): Assignment {
  const destinations = new Uint8Array(corpus.source.length);
  for (const { holdout, first, count } of corpus.batches)
    destinations.fill(holdouts.indexOf(holdout), first, first + count);
  const originals = deduplicate && dropCopies(corpus, deduplicate, destinations);
  if (originals && corpus.hasClasses) warnOfOtherClasses(corpus, originals, destinations, warn);
  return {
    // With no samples, the caller explains why there are none, which helps more than a failed split.
    split: split && destinations.length > 0 ? splitSamples(corpus, split, destinations, warn) : undefined,
    destinations: corpus.batches.map(({ first, count }) => destinations.subarray(first, first + count)),
    originals,
  };
}

/** Marks the copies within each language in `destinations`. Returns, for each sample, KEPT or its original. */
function dropCopies(corpus: CorpusIndex, options: Deduplication, destinations: Uint8Array): Int32Array {
  const originals = new Int32Array(destinations.length).fill(KEPT);
  for (const language of new Set(corpus.batches.map((batch) => batch.language))) {
    const samples = byPriority(corpus, language);
    const sketches = { count: samples.length, get: (at: number) => corpus.sketchOf(samples[at]) };
    const { original, isExact } = findCopies(sketches, options.name === "near" ? options : null);
    samples.forEach((sample, at) => {
      if (original[at] === KEPT) return;
      originals[sample] = samples[original[at]];
      const isAcrossHoldouts = destinations[sample] !== destinations[originals[sample]];
      destinations[sample] = destinationOfCopy(isExact[at] === 1, isAcrossHoldouts);
    });
  }
  return originals;
}

function byPriority({ batches }: CorpusIndex, language: string): Int32Array {
  const own = PRIORITY.flatMap((holdout) =>
    batches.filter((batch) => batch.language === language && batch.holdout === holdout),
  );
  const samples = new Int32Array(own.reduce((sum, { count }) => sum + count, 0));
  let at = 0;
  for (const { first, count } of own) for (let sample = first; sample < first + count; sample++) samples[at++] = sample;
  return samples;
}

/** Warns where a dropped copy has another class than its original, with advice for the kind of copy that it is. */
function warnOfOtherClasses(
  { source, stratum }: CorpusIndex,
  originals: Int32Array,
  destinations: Uint8Array,
  warn: (message: string) => void,
): void {
  const classOf = (sample: number): number => stratum.values[source.values[sample]];
  const differs = (sample: number): boolean =>
    originals[sample] !== KEPT && classOf(originals[sample]) !== classOf(sample);
  const copies = numbersWhere(originals.length, differs);
  if (copies.length === 0) return;
  const exact = copies.filter((sample) => reasonOf(destinations[sample])?.startsWith("exact")).length;
  const advice = [
    exact < copies.length &&
      "If such pairs are meant, as a function before and after a fix is, use `deduplicate: exact` or none.",
    exact > 0 &&
      `In ${grouped(exact)} of them the code is the same, so one of the two labels may be wrong: ${COPIES_FILE} lists the pairs. To keep both, mine without \`deduplicate\`.`,
  ];
  warn(
    `Dropped copies that have another label than the sample that is kept: ${grouped(copies.length)}. ${advice.filter(Boolean).join(" ")}`,
  );
}
