import type { Metric } from "./metric.js";

export interface Confusion {
  truePositives: number;
  falsePositives: number;
  falseNegatives: number;
}

export function emptyConfusion(): Confusion {
  return { truePositives: 0, falsePositives: 0, falseNegatives: 0 };
}

/** A share of nothing is 0. */
export function percent(part: number, whole: number): number {
  return whole === 0 ? 0 : (100 * part) / whole;
}

export function precisionOf({ truePositives, falsePositives }: Confusion): number {
  return percent(truePositives, truePositives + falsePositives);
}

export function recallOf({ truePositives, falseNegatives }: Confusion): number {
  return percent(truePositives, truePositives + falseNegatives);
}

export function f1Of({ truePositives, falsePositives, falseNegatives }: Confusion): number {
  return percent(2 * truePositives, 2 * truePositives + falsePositives + falseNegatives);
}

export function fromConfusion(
  figureOf: (confusion: Confusion) => number,
  confusionOf: (prediction: string, reference: string) => Confusion,
): Pick<Metric, "width" | "count" | "figure"> {
  return {
    width: 3,
    count(prediction, reference, counts) {
      const { truePositives, falsePositives, falseNegatives } = confusionOf(prediction, reference);
      counts[0] += truePositives;
      counts[1] += falsePositives;
      counts[2] += falseNegatives;
    },
    figure: ([truePositives, falsePositives, falseNegatives]) =>
      figureOf({ truePositives, falsePositives, falseNegatives }),
  };
}
