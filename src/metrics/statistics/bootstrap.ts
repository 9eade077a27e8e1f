import { TreemillError } from "../../core/errors.js";
import { Random } from "../../core/random.js";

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
  let resample = 0;
  // Every run is scored on the same resamples, so the work grows with the runs and not with their pairs.
  for (const draws of drawResamples(size, resamples, new Random(seed))) {
    models.forEach((runs, model) =>
      runs.forEach((run, at) => (means[model][at][resample] = weightedSum(run, draws) / size)),
    );
    resample++;
  }
  return means.map((runs) => means.map((rivals) => winsOf(runs, rivals)));
}

/** For each resample, how often each sample is drawn. One array is reused. */
export function* drawResamples(size: number, resamples: number, random: Random): Generator<Int32Array> {
  const draws = new Int32Array(size);
  for (let resample = 0; resample < resamples; resample++) {
    draws.fill(0);
    for (let draw = 0; draw < size; draw++) draws[random.below(size)]++;
    yield draws;
  }
}

function weightedSum(scores: ArrayLike<number>, weights: Int32Array): number {
  let sum = 0;
  for (let at = 0; at < weights.length; at++) sum += weights[at] * scores[at];
  return sum;
}

/** How often a run beats a rival, in percent of all resamples and pairs of runs. A tie counts half. */
export function winsOf(runs: readonly Float64Array[], rivals: readonly Float64Array[]): number {
  let wins = 0;
  for (const run of runs) {
    for (const rival of rivals)
      run.forEach((own, at) => (wins += Math.abs(own - rival[at]) < TIE ? 0.5 : Number(own > rival[at])));
  }
  return (100 * wins) / ((runs[0]?.length ?? 0) * runs.length * rivals.length);
}
