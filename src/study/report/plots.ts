import type { TopLevelSpec } from "vega-lite";
import { BLUE, INK, ORANGE } from "../../report/plot.js";
import type { TreeMeasure } from "../../tree/metrics.js";
import { bothWays, comparedParsers, scoredParsers, winText, MEASURE_TITLES, metricTitle } from "./display-tables.js";
import type { ModelFigures, StudyReport } from "./types.js";

const ROW_HEIGHT = 34;
const UNTITLED = { type: "quantitative", title: null } as const;
const NAME_AXIS = { ticks: false, domain: false, labelPadding: 8 };
const HISTOGRAM = { width: 185, height: 50, barShare: 0.62 };

/** A histogram for each parser, each under its name, so that the plot can stand anywhere in a row that wraps. */
export function distributionPlot({ parsers, binEdges }: StudyReport, measure: TreeMeasure): TopLevelSpec {
  const isLog = measure === "size";
  // A whole number sits in the middle of its bar.
  const edges = binEdges[measure].map((edge) => (measure === "branching" ? edge : edge - 0.5));
  const widthOf = (bin: number): number => (isLog ? Math.log(edges[bin + 1] / edges[bin]) : 1);
  const densities = parsers.map(({ trees }) => trees[measure].histogram.map((count, bin) => count / widthOf(bin)));
  const bars = densities.flatMap((own, row) => {
    const highest = Math.max(...own);
    return own.flatMap((density, bin) => {
      const top = row + 1 - (HISTOGRAM.barShare * density) / highest;
      return density > 0 ? { from: edges[bin], to: edges[bin + 1], base: row + 1, top } : [];
    });
  });
  const medians = parsers.map(({ trees }, row) => ({
    from: trees[measure].median,
    base: row + 1,
    top: row + 0.95 - HISTOGRAM.barShare,
  }));
  const domain = [edges[0], edges[edges.length - 1]];
  const names = parsers.map(({ name }, row) => ({ name, from: domain[0], base: row + 0.2 }));
  const logTicks = [1, 3, 10, 30, 100, 300, 1e3, 3e3, 1e4, 1e5].filter((at) => at >= domain[0] && at <= domain[1]);
  const axis = isLog
    ? { values: logTicks, format: "d" }
    : { tickCount: 5, ...(measure !== "branching" && { tickMinStep: 1, format: "d" }) };
  return {
    title: { text: isLog ? "Size (log scale)" : MEASURE_TITLES[measure], fontSize: 13 },
    width: HISTOGRAM.width,
    height: HISTOGRAM.height * parsers.length,
    encoding: {
      x: { ...UNTITLED, field: "from", scale: { type: isLog ? "log" : "linear", domain, nice: false }, axis },
      y: { ...UNTITLED, field: "base", scale: { domain: [parsers.length, 0], nice: false }, axis: null },
    },
    layer: [
      {
        data: { values: bars },
        mark: { type: "rect", color: "#6aaed6" },
        encoding: { x2: { field: "to" }, y2: { field: "top" } },
      },
      {
        data: { values: medians },
        mark: { type: "rule", color: INK, strokeWidth: 1.5 },
        encoding: { y2: { field: "top" } },
      },
      {
        data: { values: names },
        mark: { type: "text", align: "left", color: INK, fontSize: 12 },
        encoding: { text: { field: "name" } },
      },
    ],
  };
}

/** A dot for each run, and a tick at each parser's mean. */
export function seedsPlot(model: ModelFigures): TopLevelSpec {
  const { metric, runs, parsers } = model;
  const names = scoredParsers(model);
  const dots = runs.flatMap((run) =>
    run.status === "finished" ? { parser: run.parser, score: run.metrics[metric] } : [],
  );
  const means = parsers.flatMap(({ parser, mean }) => (mean[metric] == null ? [] : { parser, score: mean[metric] }));
  const isFlat = new Set(dots.map(({ score }) => score)).size === 1;
  return {
    width: 320,
    height: ROW_HEIGHT * names.length,
    encoding: {
      x: {
        field: "score",
        type: "quantitative",
        title: `${metricTitle(metric)} on the test holdout`,
        scale: isFlat ? { domain: [0, 100] } : { zero: false, padding: 16 },
        axis: { tickCount: 6 },
      },
      y: {
        field: "parser",
        type: "nominal",
        title: null,
        scale: { domain: names },
        axis: { ...NAME_AXIS, grid: true },
      },
    },
    layer: [
      { data: { values: means }, mark: { type: "tick", color: INK, thickness: 2, size: 20, opacity: 1 } },
      { data: { values: dots }, mark: { type: "circle", color: BLUE, size: 90, opacity: 0.65 } },
    ],
  };
}

/** A mark for each parser that is ranked, and a line from its lowest seed to its highest. */
export function sizePlot(model: ModelFigures, { parsers }: StudyReport): TopLevelSpec {
  const names = comparedParsers(model);
  const points = model.parsers.flatMap(({ parser, mean }, at) => {
    if (!names.includes(parser)) return [];
    const scores = model.runs.flatMap((run) =>
      run.parser === parser && run.status === "finished" ? (run.metrics[model.metric] ?? []) : [],
    );
    const [low, high] = [Math.min(...scores), Math.max(...scores)];
    return { parser, size: parsers[at].trees.size.mean, score: mean[model.metric], low, high };
  });
  const axis = { type: "quantitative", scale: { zero: false, padding: 24 }, axis: { tickCount: 6 } } as const;
  const y = { ...axis, title: `${metricTitle(model.metric)} on the test holdout` };
  // Names beside the marks would cover one another where parsers are alike.
  const byParser = { field: "parser", type: "nominal", title: null, scale: { domain: names } } as const;
  return {
    width: 320,
    height: 220,
    data: { values: points },
    encoding: { x: { ...axis, field: "size", title: "Mean nodes in a tree" }, color: byParser },
    layer: [
      { mark: "rule", encoding: { y: { ...y, field: "low" }, y2: { field: "high" } } },
      {
        mark: { type: "point", filled: true, size: 110, opacity: 1 },
        encoding: {
          y: { ...y, field: "score" },
          shape: { ...byParser, legend: { labelFontSize: 12, symbolLimit: 0 } },
        },
      },
    ],
  };
}

export function winsPlot(model: ModelFigures): TopLevelSpec {
  const cells = bothWays(model).map((pair) => ({
    row: pair.parser,
    column: pair.other,
    lean: (pair.wins - 50) / 50,
    text: winText(pair),
  }));
  return heatMap(comparedParsers(model), cells);
}

/** Cohen's d of each row against each column, in brackets where the t-test finds no difference. */
export function effectsPlot({ parsers, treeTests }: StudyReport, measure: TreeMeasure): TopLevelSpec {
  const cells = treeTests
    .filter((test) => test.measure === measure)
    .flatMap(({ parser, other, cohensD, greaterShare, isSignificant }) => {
      const cell = (row: string, column: string, sign: number): HeatMapCell => {
        // It is infinite where the means differ and nothing varies.
        const effect = sign * (cohensD ?? (greaterShare - 0.5) * Infinity);
        const figure = cohensD === null ? "-" : effect.toFixed(2).replace(/^-(0\.00)$/, "$1");
        const lean = Math.max(-1, Math.min(1, effect / 1.5));
        return { row, column, lean, text: isSignificant ? figure : `(${figure})` };
      };
      return [cell(parser, other, 1), cell(other, parser, -1)];
    });
  const names = parsers.map(({ name }) => name);
  return heatMap(names, cells);
}

interface HeatMapCell {
  readonly row: string;
  readonly column: string;
  /** From -1, all for the column, to 1, all for the row. */
  readonly lean: number;
  readonly text: string;
}

function heatMap(names: string[], cells: readonly HeatMapCell[]): TopLevelSpec {
  const side = { type: "nominal", title: null, scale: { domain: names } } as const;
  const scale = { domain: [-1, 0, 1], range: [ORANGE, "#f3f3f3", BLUE], interpolate: "rgb" as const };
  return {
    width: (names.length > 10 ? 50 : 64) * names.length,
    height: ROW_HEIGHT * names.length,
    data: { values: cells },
    encoding: {
      x: { ...side, field: "column", axis: { ...NAME_AXIS, orient: "top", labelAngle: -35, labelAlign: "left" } },
      y: { ...side, field: "row", axis: NAME_AXIS },
    },
    layer: [
      {
        mark: { type: "rect", stroke: "white", strokeWidth: 2 },
        encoding: { color: { field: "lean", type: "quantitative", legend: null, scale } },
      },
      {
        mark: { type: "text", fontSize: 12 },
        encoding: {
          text: { field: "text" },
          color: { condition: { test: "abs(datum.lean) > 0.75", value: "white" }, value: INK },
        },
      },
    ],
  };
}
