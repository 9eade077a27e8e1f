import { grouped } from "../../core/counting.js";
import { numbersWhere } from "../../core/int-arrays.js";
import type { Holdout } from "../../dataset/sample.js";
import { findCopies, KEPT } from "../../similarity/copy-finder.js";
import type { Deduplication } from "../settings/types.js";
import type { Census } from "./census.js";
import { fateOfCopy } from "./fates.js";

// Of two copies the earlier stays, so that a test set is never thinned for the sake of the training set.
const PRIORITY: readonly Holdout[] = ["test", "val", "train", "data"];

/** Marks the copies within each language in `fates`. Returns, for each sample, KEPT or the one that it copies. */
export function dropCopies(census: Census, options: Deduplication, fates: Uint8Array): Int32Array {
  const originals = new Int32Array(fates.length).fill(KEPT);
  for (const language of new Set(census.stretches.map((stretch) => stretch.language))) {
    const samples = byPriority(census, language);
    const sketches = { count: samples.length, get: (at: number) => census.sketchOf(samples[at]) };
    const { original, isExact } = findCopies(sketches, options.name === "near" ? options : null);
    samples.forEach((sample, at) => {
      if (original[at] === KEPT) return;
      originals[sample] = samples[original[at]];
      fates[sample] = fateOfCopy(isExact[at] === 1, fates[sample] !== fates[originals[sample]]);
    });
  }
  return originals;
}

function byPriority({ stretches }: Census, language: string): Int32Array {
  const own = PRIORITY.flatMap((holdout) =>
    stretches.filter((stretch) => stretch.language === language && stretch.holdout === holdout),
  );
  const samples = new Int32Array(own.reduce((sum, { count }) => sum + count, 0));
  let at = 0;
  for (const { first, count } of own) for (let sample = first; sample < first + count; sample++) samples[at++] = sample;
  return samples;
}

export function warnOfOtherClasses(
  { source, stratum }: Census,
  originals: Int32Array,
  warn: (message: string) => void,
): void {
  const classOf = (sample: number): number => stratum.values[source.values[sample]];
  const differs = (sample: number): boolean =>
    originals[sample] !== KEPT && classOf(originals[sample]) !== classOf(sample);
  const amount = numbersWhere(originals.length, differs).length;
  if (amount === 0) return;
  warn(
    `Dropped copies that have another label than the sample that is kept: ${grouped(amount)}. If such pairs are meant, as a function before and after a fix is, use \`deduplicate: exact\` or none.`,
  );
}
