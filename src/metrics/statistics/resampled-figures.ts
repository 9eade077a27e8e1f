// The bootstrap of a corpus score, from "Statistical Significance Tests for Machine Translation Evaluation", by Koehn.
import { Random } from "../../core/random.js";
import type { SampleCounts } from "../sample-counts.js";
import { drawResamples, RESAMPLES, type BootstrapOptions } from "./bootstrap.js";
import { quantile } from "./moments.js";

// A larger test set is dealt at random into this many groups, which are drawn whole. The sums keep their variance.
const MOST_DRAWN = 5000;
const OUTSIDE_THE_INTERVAL = 0.025;

export type Interval = readonly [low: number, high: number];

/** The figure of each of `all` on each resample. They must be of the same samples, and all get the same resamples. */
export function resampledFigures(all: readonly SampleCounts[], options: BootstrapOptions = {}): Float64Array[] {
  const { resamples = RESAMPLES, seed = 0 } = options;
  const random = new Random(seed);
  const [{ samples }] = all;
  const size = Math.min(samples, MOST_DRAWN);
  const groupOf = random.shuffle(new Int32Array(samples).map((_, sample) => sample % size));
  const pooled = all.map((counts) => counts.pooled(groupOf, size));
  const figures = all.map(() => new Float64Array(resamples));
  let resample = 0;
  for (const draws of drawResamples(size, resamples, random)) {
    for (const [at, counts] of pooled.entries()) figures[at][resample] = counts.figure(draws);
    resample++;
  }
  return figures;
}

/** The middle 95%. */
export function intervalOf(figures: Float64Array): Interval {
  const sorted = figures.toSorted();
  return [quantile(sorted, OUTSIDE_THE_INTERVAL), quantile(sorted, 1 - OUTSIDE_THE_INTERVAL)];
}
