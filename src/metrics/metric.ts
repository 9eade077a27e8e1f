import { plural } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";

/** Scores plain text, whose words are separated by white space. */
export interface Metric {
  readonly name: string;
  readonly description: string;
  /** From 0 to 100. There is one prediction for each reference. */
  score(predictions: readonly string[], references: readonly string[]): number;
}

/** Adds the check that every metric needs. */
export function defineMetric(metric: Metric): Metric {
  return {
    ...metric,
    score(predictions, references) {
      checkPaired(predictions, references);
      return metric.score(predictions, references);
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
export function meanOf(sampleScore: (prediction: string, reference: string) => number): Metric["score"] {
  return (predictions, references) =>
    predictions.reduce((sum, prediction, at) => sum + sampleScore(prediction, references[at]), 0) /
    Math.max(1, predictions.length);
}
