import { plural } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";

/**
 * A score computed from sufficient statistics. Each sample gives a few counts, and the score of any set of samples,
 * such as a bootstrap resample, follows from the sums of their counts.
 */
export interface Measure {
  readonly name: string;
  readonly description: string;
  /** How many counts a sample has. */
  readonly width: number;
  /** The score for these sums, from 0 to 100. */
  figure(sums: Float64Array): number;
  /** The score of one sample, where that is computed otherwise than by `figure`. */
  sampleFigure?(counts: Float64Array): number;
  /** The component scores. Null for one that is left out. */
  parts?(sums: Float64Array): Record<string, number | null>;
}

/** A sample's right answer, or several that are each right. */
export type Reference = string | readonly string[];

export function textsOf(reference: Reference): readonly string[] {
  if (typeof reference === "string") return [reference];
  return reference.length > 0 ? reference : [""];
}

/** Scores plain text, whose words are separated by white space. */
export interface Metric extends Measure {
  /** Adds one sample's counts. */
  count(prediction: string, reference: Reference, counts: Float64Array): void;
  /** From 0 to 100. There is one prediction for each reference. */
  score(predictions: readonly string[], references: readonly Reference[]): number;
}

export interface MetricDefinition extends Measure {
  readonly count: (prediction: string, reference: string, counts: Float64Array) => void;
  /** By default a sample has the counts of the reference against which it scores best, the first winning a tie. */
  readonly countSeveral?: (prediction: string, references: readonly string[], counts: Float64Array) => void;
  /** The score that decides which reference is best, in place of `figure`. */
  readonly preference?: (counts: Float64Array) => number;
}

export function defineMetric({ count: countOne, countSeveral, preference, ...metric }: MetricDefinition): Metric {
  function countBest(prediction: string, references: readonly string[], counts: Float64Array): void {
    let [best, bestFigure] = [new Float64Array(metric.width), -1];
    for (const reference of references) {
      const own = new Float64Array(metric.width);
      countOne(prediction, reference, own);
      const figure = metric.sampleFigure?.(own) ?? preference?.(own) ?? metric.figure(own);
      if (figure > bestFigure) [best, bestFigure] = [own, figure];
    }
    best.forEach((amount, at) => (counts[at] += amount));
  }
  const count: Metric["count"] = (prediction, reference, counts) =>
    typeof reference === "string"
      ? countOne(prediction, reference, counts)
      : (countSeveral ?? countBest)(prediction, textsOf(reference), counts);
  return {
    ...metric,
    count,
    score(predictions, references) {
      checkPaired(predictions, references);
      const sums = new Float64Array(metric.width);
      predictions.forEach((prediction, at) => count(prediction, references[at], sums));
      return metric.figure(sums);
    },
  };
}

export function checkPaired(predictions: readonly unknown[], references: readonly unknown[]): void {
  if (predictions.length === references.length) return;
  throw new TreemillError(
    `Cannot score ${plural(predictions.length, "prediction")} against ${plural(references.length, "reference")}. Give one prediction for each reference, in the same order.`,
  );
}

/** A corpus score that is the mean of a score of each sample. */
export function meanOf<Expected extends Reference = string>(
  sampleScore: (prediction: string, reference: Expected) => number,
): Pick<Measure, "width" | "figure"> & {
  count: (prediction: string, reference: Expected, counts: Float64Array) => void;
} {
  return {
    width: 2,
    count(prediction, reference, counts) {
      counts[0] += sampleScore(prediction, reference);
      counts[1]++;
    },
    figure: ([sum, samples]) => sum / Math.max(1, samples),
  };
}
