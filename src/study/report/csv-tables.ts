import type { Cells } from "../../dataset/text-files.js";
import { treeMeasures } from "../../tree/metrics.js";
import { bothWays } from "./display-tables.js";
import type { MetricValues, StudyReport } from "./types.js";

/** The report's figures by file name, one observation a row. */
export function csvTables({ parsers, binEdges, treeTests, models }: StudyReport): Record<string, Cells[]> {
  const byMeasure = parsers.flatMap(({ name, trees }) =>
    treeMeasures.map((measure) => ({ parser: name, measure, ...trees[measure] })),
  );
  return {
    "parsers.csv": parsers.map(({ name, version, speed, datasetBytes, mined, losses }) => ({
      parser: name,
      version,
      ...speed,
      datasetBytes,
      mined,
      lost: losses.lost,
      lostAlone: losses.lostAlone,
      lostShare: losses.share,
    })),
    "losses.csv": parsers.flatMap(({ name, losses }) =>
      losses.reasons.map(({ reason, count, example }) => ({
        parser: name,
        reason,
        count,
        example: example.id,
        message: example.message,
      })),
    ),
    "trees.csv": byMeasure.map((row) => ({ ...row, histogram: undefined })),
    "histograms.csv": byMeasure.flatMap(({ parser, measure, histogram }) =>
      histogram.map((count, bin) => ({
        parser,
        measure,
        from: binEdges[measure][bin],
        below: binEdges[measure][bin + 1],
        count,
      })),
    ),
    "tree-tests.csv": treeTests.map((test) => ({ ...test })),
    "scores.csv": models.flatMap(({ name, parsers: scores }) =>
      scores.flatMap(({ parser, finished, failed, mean, deviation }) =>
        Object.keys(mean).map((metric) => ({
          model: name,
          parser,
          metric,
          mean: mean[metric],
          deviation: deviation[metric],
          finished,
          failed,
        })),
      ),
    ),
    "runs.csv": models.flatMap(({ name, runs }) =>
      runs.map((run) => {
        const { metrics, ...others } = { metrics: {} as MetricValues, ...run };
        return { model: name, ...others, ...metrics };
      }),
    ),
    "wins.csv": models.flatMap((model) => bothWays(model).map((pair) => ({ model: model.name, ...pair }))),
  };
}
