import type { Metric } from "./metric.js";

export interface Hits {
  hits: number;
  falsePositives: number;
  misses: number;
}

export function noHits(): Hits {
  return { hits: 0, falsePositives: 0, misses: 0 };
}

/** A share of nothing is 0. */
export function percent(part: number, whole: number): number {
  return whole === 0 ? 0 : (100 * part) / whole;
}

export function precisionOf({ hits, falsePositives }: Hits): number {
  return percent(hits, hits + falsePositives);
}

export function recallOf({ hits, misses }: Hits): number {
  return percent(hits, hits + misses);
}

export function f1Of({ hits, falsePositives, misses }: Hits): number {
  return percent(2 * hits, 2 * hits + falsePositives + misses);
}

export function byHits(
  figureOf: (hits: Hits) => number,
  hitsOf: (prediction: string, reference: string) => Hits,
): Pick<Metric, "width" | "count" | "figure"> {
  return {
    width: 3,
    count(prediction, reference, counts) {
      const { hits, falsePositives, misses } = hitsOf(prediction, reference);
      counts[0] += hits;
      counts[1] += falsePositives;
      counts[2] += misses;
    },
    figure: ([hits, falsePositives, misses]) => figureOf({ hits, falsePositives, misses }),
  };
}
