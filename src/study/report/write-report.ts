import { rm } from "node:fs/promises";
import { join } from "node:path";
import { spreadsheetText, type Cells } from "../../dataset/text-files.js";
import { jsonText, writeWhole } from "../../runtime/output/whole-file.js";
import { treeMeasures } from "../../tree/metrics.js";
import { bothWays } from "./display-tables.js";
import type { StudyReport, MetricValues } from "./types.js";

export async function writeReport(folder: string, report: StudyReport): Promise<void> {
  const { studyPage } = await import("./page.js");
  for (const [name, rows] of Object.entries(csvTables(report))) {
    const file = join(folder, "tables", name);
    await (rows.length > 0 ? writeWhole(file, await spreadsheetText(rows)) : rm(file, { force: true }));
  }
  await writeWhole(join(folder, "report.html"), await studyPage(report));
  // Last, since it shows that the report is whole.
  await writeWhole(join(folder, "report.json"), jsonText(report));
}

/** The report's figures by file name, one observation a row. */
function csvTables({ parsers, binEdges, treeTests, models }: StudyReport): Record<string, Cells[]> {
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
    "losses.csv": parsers.flatMap(({ name: parser, losses: { reasons } }) =>
      reasons.map(({ reason, count, example: { id, message } }) => ({ parser, reason, count, example: id, message })),
    ),
    "trees.csv": byMeasure.map((row) => ({ ...row, histogram: undefined })),
    "histograms.csv": byMeasure.flatMap(({ parser, measure, histogram }) => {
      const edges = binEdges[measure];
      return histogram.map((count, bin) => ({ parser, measure, from: edges[bin], below: edges[bin + 1], count }));
    }),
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
        const { metrics, unchangedInput, ...others } = {
          metrics: {} as MetricValues,
          unchangedInput: undefined,
          ...run,
        };
        return { model: name, ...others, beatsUnchangedInput: unchangedInput?.isBeaten, ...metrics };
      }),
    ),
    "wins.csv": models.flatMap((model) => bothWays(model).map((pair) => ({ model: model.name, ...pair }))),
  };
}
