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

/** Scores plain text, whose words are separated by white space. */
export interface Metric extends Measure {
  /** Adds one sample's counts. */
  count(prediction: string, reference: string, counts: Float64Array): void;
  /** From 0 to 100. There is one prediction for each reference. */
  score(predictions: readonly string[], references: readonly string[]): number;
}

export function defineMetric(metric: Omit<Metric, "score">): Metric {
  return {
    ...metric,
    score(predictions, references) {
      checkPaired(predictions, references);
      const sums = new Float64Array(metric.width);
      predictions.forEach((prediction, at) => metric.count(prediction, references[at], sums));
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
export function meanOf(
  sampleScore: (prediction: string, reference: string) => number,
): Pick<Metric, "width" | "count" | "figure"> {
  return {
    width: 2,
    count(prediction, reference, counts) {
      counts[0] += sampleScore(prediction, reference);
      counts[1]++;
    },
    figure: ([sum, samples]) => sum / Math.max(1, samples),
  };
}
