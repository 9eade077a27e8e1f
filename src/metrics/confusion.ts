import type { MetricDefinition } from "./metric.js";

/** True positives, false positives and false negatives, in that order. */
export type Confusion = readonly number[] | Float64Array;

/** A share of nothing is 0. */
export function percent(part: number, whole: number): number {
  return whole === 0 ? 0 : (100 * part) / whole;
}

export function precisionOf([truePositives, falsePositives]: Confusion): number {
  return percent(truePositives, truePositives + falsePositives);
}

export function recallOf([truePositives, , falseNegatives]: Confusion): number {
  return percent(truePositives, truePositives + falseNegatives);
}

export function f1Of([truePositives, falsePositives, falseNegatives]: Confusion): number {
  return percent(2 * truePositives, 2 * truePositives + falsePositives + falseNegatives);
}

export function fromConfusion(
  figure: (sums: Confusion) => number,
  confusionOf: (prediction: string, reference: string) => Confusion,
): Pick<MetricDefinition, "width" | "count" | "figure" | "preference"> {
  const count: MetricDefinition["count"] = (prediction, reference, counts) =>
    confusionOf(prediction, reference).forEach((amount, at) => (counts[at] += amount));
  // Precision and recall take the same reference as F1, so that it stays their harmonic mean.
  return { width: 3, count, figure, preference: f1Of };
}
