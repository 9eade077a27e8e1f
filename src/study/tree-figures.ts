import {
  finiteOrNull,
  momentsOf,
  pairsOf,
  pooledDeviation,
  quantile,
  type Moments,
} from "../metrics/statistics/moments.js";
import { cohensD, studentTest, tTest } from "../metrics/statistics/t-test.js";
import { TREE_SIGNIFICANCE, type Distribution, type StudyReport, type TreeTest } from "./report/types.js";
import { measureTrees, treeMeasures, type TreeMeasure } from "../tree/metrics.js";

const BINS = 32;

export interface TreeFigures extends Pick<StudyReport, "binEdges" | "treeTests"> {
  /** In the order of the parsers. */
  readonly distributions: readonly Record<TreeMeasure, Distribution>[];
}

/** `treeCounts` has each parser's counts of the same samples. */
export function treeFigures(names: readonly string[], treeCounts: readonly Int32Array[]): TreeFigures {
  const distributions = names.map(() => ({}) as Record<TreeMeasure, Distribution>);
  const binEdges = {} as Record<TreeMeasure, number[]>;
  const treeTests: TreeTest[] = [];
  for (const measure of treeMeasures) {
    const values = treeCounts.map((counts) => measureTrees(counts, measure));
    const moments = values.map(momentsOf);
    for (const [one, other] of pairsOf(names)) {
      const { t, df, p } = studentTest(moments[one], moments[other]);
      treeTests.push({
        measure,
        parser: names[one],
        other: names[other],
        t: finiteOrNull(t),
        df,
        p: finiteOrNull(p),
        isSignificant: p < TREE_SIGNIFICANCE,
        cohensD: finiteOrNull(cohensD(moments[one], moments[other])),
        greaterShare: greaterShare(values[one], values[other]),
        pairedP: finiteOrNull(tTest(values[one], values[other], "paired").p),
      });
    }
    for (const own of values) own.sort();
    binEdges[measure] = edgesFor(values, measure);
    values.forEach((own, at) => (distributions[at][measure] = describe(own, moments[at], binEdges[measure])));
  }
  return { distributions, binEdges, treeTests };
}

function greaterShare(one: Float64Array, other: Float64Array): number {
  let balance = 0;
  for (let at = 0; at < one.length; at++) balance += Math.sign(one[at] - other[at]);
  return 0.5 + balance / one.length / 2;
}

/** Bin edges for all parsers. They end at the highest 99th percentile, or a few huge trees would flatten the plot. */
function edgesFor(sorted: readonly Float64Array[], measure: TreeMeasure): number[] {
  const least = Math.min(...sorted.map((own) => own[0]));
  const most = Math.max(...sorted.map((own) => own[Math.ceil(0.99 * (own.length - 1))]));
  if (measure === "size") {
    const ratio = (most + 1) / least;
    return [...new Set(Array.from({ length: BINS + 1 }, (_, at) => Math.round(least * ratio ** (at / BINS))))];
  }
  // Bins of counts must each span as many whole numbers, or the plot is jagged.
  const perUnit = measure === "branching" ? 20 : 1;
  const [first, last] = [least, most].map((value) => Math.floor(value * perUnit));
  const width = Math.ceil((last + 1 - first) / BINS);
  return Array.from({ length: Math.floor((last - first) / width) + 2 }, (_, at) => (first + at * width) / perUnit);
}

function describe(sorted: Float64Array, moments: Moments, edges: readonly number[]): Distribution {
  const [min, p5, p25, median, p75, p95, max] = [0, 0.05, 0.25, 0.5, 0.75, 0.95, 1].map((share) =>
    quantile(sorted, share),
  );
  let next = 0;
  const histogram = edges.slice(1).map((edge) => {
    const first = next;
    while (sorted[next] < edge) next++;
    return next - first;
  });
  const deviation = finiteOrNull(pooledDeviation([moments]).deviation);
  return { mean: moments.mean, deviation, min, p5, p25, median, p75, p95, max, histogram };
}
