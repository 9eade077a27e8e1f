import { TreemillError } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import type { ScoredSamples } from "../sample-counts.js";
import { quantile } from "./moments.js";

export const RESAMPLES = 1000;

// Sums of the same scores in another order differ in their last bits.
const TIE = 1e-9;

export interface BootstrapOptions {
  readonly resamples?: number;
  readonly seed?: number;
}

/** The runs of one model, such as one for each seed. A run is its score on each test sample. */
export type Runs = readonly ArrayLike<number>[];

/**
 * The paired bootstrap. Entry `[one][other]` is how often, in percent, a run of `one` has a higher mean score than a
 * run of `other` on a resampled test set, over all pairs of their runs. A tie counts half. Without runs it is NaN.
 */
export function bootstrapWins(models: readonly Runs[], options: BootstrapOptions = {}): number[][] {
  const { resamples = RESAMPLES, seed = 0 } = options;
  const [size = 0, otherSize] = new Set(models.flat().map(({ length }) => length));
  if (otherSize !== undefined) {
    throw new TreemillError(`The bootstrap needs scores of the same samples, but runs have ${size} and ${otherSize}.`);
  }
  const means = models.map((runs) => runs.map(() => new Float64Array(resamples)));
  // Every run is scored on the same resamples, so the work grows with the runs and not with their pairs.
  for (const [resample, draws] of drawResamples(size, resamples, new Random(seed))) {
    models.forEach((runs, model) =>
      runs.forEach((run, at) => (means[model][at][resample] = weightedSum(run, draws) / size)),
    );
  }
  return means.map((runs) => means.map((rivals) => winsOf(runs, rivals)));
}

/** Each resample's index, and how often each sample is drawn. One array is reused. */
function* drawResamples(size: number, resamples: number, random: Random): Generator<[number, Int32Array]> {
  const draws = new Int32Array(size);
  for (let resample = 0; resample < resamples; resample++) {
    draws.fill(0);
    for (let draw = 0; draw < size; draw++) draws[random.below(size)]++;
    yield [resample, draws];
  }
}

function weightedSum(scores: ArrayLike<number>, weights: Int32Array): number {
  let sum = 0;
  for (let at = 0; at < weights.length; at++) sum += weights[at] * scores[at];
  return sum;
}

/** How often a run beats a rival, in percent of all resamples and pairs of runs. A tie counts half. */
export function winsOf(runs: readonly Float64Array[], rivals: readonly Float64Array[]): number {
  let [wins, contests] = [0, 0];
  for (const run of runs) {
    for (const rival of rivals) {
      run.forEach((own, at) => {
        // A resample that lacks a rare class has no AUC.
        if (Number.isNaN(own + rival[at])) return;
        wins += Math.abs(own - rival[at]) < TIE ? 0.5 : Number(own > rival[at]);
        contests++;
      });
    }
  }
  return (100 * wins) / contests;
}

// A larger test set is dealt at random into this many groups, which are drawn whole. The sums keep their variance.
const MOST_DRAWN = 5000;
const OUTSIDE_THE_INTERVAL = 0.025;

export type Interval = readonly [low: number, high: number];

/**
 * The figure of each of `all` on each resample. They must be of the same samples, and all get the same resamples.
 * From "Statistical Significance Tests for Machine Translation Evaluation", by Koehn.
 */
export function resampledFigures(all: readonly ScoredSamples[], options: BootstrapOptions = {}): Float64Array[] {
  const { resamples = RESAMPLES, seed = 0 } = options;
  const random = new Random(seed);
  const [{ samples }] = all;
  const size = Math.min(samples, MOST_DRAWN);
  const groupOf = random.shuffle(new Int32Array(samples).map((_, sample) => sample % size));
  const pooled = all.map((counts) => counts.pooled(groupOf, size));
  const figures = all.map(() => new Float64Array(resamples));
  for (const [resample, draws] of drawResamples(size, resamples, random)) {
    for (const [at, counts] of pooled.entries()) figures[at][resample] = counts.figure(draws);
  }
  return figures;
}

/** The middle 95%, of the resamples that have a figure. */
export function intervalOf(figures: Float64Array): Interval {
  const sorted = figures.filter((figure) => !Number.isNaN(figure)).sort();
  return [quantile(sorted, OUTSIDE_THE_INTERVAL), quantile(sorted, 1 - OUTSIDE_THE_INTERVAL)];
}
