import type { TopLevelSpec } from "vega-lite";
import { BLUE, INK, ORANGE } from "../../report/plot.js";
import type { AuditedSample } from "./types.js";

const BINS = ["0", ...Array.from({ length: 10 }, (_, bin) => `to ${10 * bin + 10}`)];
const SCORES = { domain: [0, 100] };

/** Zero has a bar of its own, since it is often the tallest. */
export function distributionPlot(samples: readonly AuditedSample[]): TopLevelSpec {
  const series = { ceiling: samples.map(({ ceiling }) => ceiling), model: samples.flatMap(({ score }) => score ?? []) };
  const shown = Object.entries(series).filter(([, { length }]) => length > 0);
  const values = shown.flatMap(([name, scores]) =>
    BINS.map((bin, at) => ({
      name,
      bin,
      share: scores.filter((score) => Math.min(10, Math.ceil(score / 10)) === at).length / scores.length,
    })),
  );
  return {
    width: 520,
    height: 300,
    data: { values },
    mark: "bar",
    encoding: {
      x: { field: "bin", sort: BINS, title: "BLEU of one sample", axis: { labelAngle: 0 } },
      xOffset: { field: "name" },
      y: { field: "share", type: "quantitative", title: "Test samples", axis: { format: "%" } },
      color: { field: "name", title: null, scale: { range: [BLUE, ORANGE] }, legend: { orient: "top-right" } },
    },
  };
}

/** Samples that round to one point share a mark, so that the page stays small. */
export function againstCeilingPlot(
  samples: readonly AuditedSample[],
  isAbove: (sample: AuditedSample) => boolean,
): TopLevelSpec {
  const points = new Map<string, { ceiling: number; score: number; above: boolean; count: number }>();
  for (const sample of samples) {
    const point = { ceiling: Math.round(sample.ceiling), score: Math.round(sample.score ?? 0), above: isAbove(sample) };
    const key = JSON.stringify(point);
    points.set(key, { ...point, count: (points.get(key)?.count ?? 0) + 1 });
  }
  const axes = {
    x: { field: "ceiling", type: "quantitative", title: "Ceiling", scale: SCORES },
    y: { field: "score", type: "quantitative", title: "Model", scale: SCORES },
  } as const;
  const diagonal = [0, 100].map((end) => ({ ceiling: end, score: end }));
  return {
    width: 300,
    height: 300,
    layer: [
      { data: { values: diagonal }, mark: { type: "line", color: INK, strokeWidth: 1 }, encoding: axes },
      {
        data: { values: [...points.values()] },
        mark: { type: "circle", opacity: 0.6 },
        encoding: {
          ...axes,
          size: {
            field: "count",
            type: "quantitative",
            scale: { type: "sqrt", zero: false, range: [24, 160] },
            legend: null,
          },
          color: { field: "above", scale: { domain: [false, true], range: [BLUE, ORANGE] }, legend: null },
        },
      },
    ],
  };
}
