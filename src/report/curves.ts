import { BLUE, INK, ORANGE, renderPlot } from "./plot.js";

export interface CurvePoint {
  readonly epoch: number;
  readonly trainLoss: number | null;
  readonly valLoss: number | null;
  /** On the validation holdout. */
  readonly score: number;
  /** Whether it was the best so far. The last such epoch is the one whose weights are kept. */
  readonly isBest: boolean;
}

type CurveTitles = Readonly<Record<"title" | "metricName", string>>;

const PANEL = { width: 380, height: 260 };
const COLORS = { training: BLUE, validation: ORANGE, kept: INK };
/** Past this many epochs, a dot on each would hide the line. */
const MOST_DOTS = 30;

/** A standalone SVG of the losses, beside the validation score with the kept epoch marked. */
export function plotCurves(records: readonly CurvePoint[], { title, metricName }: CurveTitles): Promise<string> {
  const kept = records.findLast(({ isBest }) => isBest);
  const first = records.at(0)?.epoch ?? 1;
  const last = records.at(-1)?.epoch ?? 1;
  const x = {
    field: "epoch",
    type: "quantitative",
    title: "Epoch",
    // Half an epoch each side centres a lone epoch, and keeps dots off the axes.
    scale: { domain: [first - 0.5, last + 0.5] as number[], nice: false, zero: false },
    axis: { format: "d", tickCount: Math.min(10, last - first + 1) },
  } as const;
  // One value alone has no range to fit.
  const scale = first === last ? { zero: true } : { zero: false, padding: 12 };
  const y = { field: "score", type: "quantitative", title: null, scale } as const;
  const line = { type: "line", point: records.length <= MOST_DOTS } as const;
  const losses = records.flatMap(({ epoch, trainLoss, valLoss }) => [
    { epoch, holdout: "training", loss: trainLoss },
    { epoch, holdout: "validation", loss: valLoss },
  ]);
  const scores = records.map(({ epoch, score }) => ({ epoch, score, isKept: epoch === kept?.epoch }));
  const keptOnly = [{ filter: "datum.isKept" }];

  return renderPlot({
    title: { text: title, anchor: "start", fontSize: 16, offset: 12, limit: 2 * PANEL.width },
    padding: 16,
    spacing: 32,
    // With `aria`, every mark would carry a description of its data.
    config: { aria: false, axis: { gridColor: "#eeeeee", titleFontWeight: "normal" } },
    resolve: { legend: { color: "independent" }, scale: { color: "independent" } },
    hconcat: [
      {
        ...PANEL,
        title: "Loss",
        data: { values: losses },
        mark: line,
        encoding: {
          x,
          y: { ...y, field: "loss" },
          color: {
            field: "holdout",
            scale: { domain: ["training", "validation"], range: [COLORS.training, COLORS.validation] },
            legend: { title: null, orient: "bottom" },
          },
        },
      },
      {
        ...PANEL,
        title: `Validation ${metricName}${kept ? `: ${kept.score.toFixed(2)} at epoch ${kept.epoch}, kept` : ""}`,
        data: { values: scores },
        encoding: { x },
        layer: [
          { transform: keptOnly, mark: { type: "rule", color: COLORS.kept, strokeDash: [3, 3], opacity: 0.5 } },
          { mark: line, encoding: { y, color: { value: COLORS.validation } } },
          { transform: keptOnly, mark: { type: "point", color: COLORS.kept, size: 140, opacity: 1 }, encoding: { y } },
        ],
      },
    ],
  });
}
