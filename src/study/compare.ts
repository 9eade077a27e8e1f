import { rmSync } from "node:fs";
import { join } from "node:path";
import { ownPackage } from "../core/package.js";
import { pathOf } from "../inputs/input.js";
import { writeWhole } from "../runtime/output/whole-file.js";
import { makeDatasets, type Datasets } from "./datasets.js";
import type { CompareOptions } from "./events.js";
import { drawExample } from "./example.js";
import { checkGpus } from "./gpu-check.js";
import { modelFigures } from "./model-figures.js";
import { olderReport } from "./older-study.js";
import { holdStudy, openStudy, type OpenStudy } from "./open-study.js";
import { STUDY_FORMAT_VERSION, type StudyReport } from "./report/types.js";
import { writeReport } from "./report/write-report.js";
import { resolveStudy } from "./resolve-study.js";
import { configOfRuns, trainAll } from "./runs.js";
import { checkNoJobs } from "./slurm/job-files.js";
import { withStoredDefaults } from "./stored-defaults.js";
import { REPORT_FILES } from "./study-files.js";
import type { Study, StudyInput } from "./study.js";
import { treeFigures } from "./tree-figures.js";
import { trainingWarnings } from "./warnings.js";

/**
 * Runs the steps of a study that are not done yet, and writes its report. A training run that fails is in the report
 * as failed. Anything else that fails throws, and the finished steps are kept.
 */
export async function compare(written: StudyInput | Study, options: CompareOptions = {}): Promise<StudyReport> {
  const study = withStoredDefaults(await resolveStudy(written), options);
  await checkNoJobs(study);
  const older = await olderReport(study, options);
  if (older) return older;
  const opened = await openStudy(study, options);
  await checkGpus(opened);
  return reportOn(opened, trainAll);
}

/** `runsOf` gives the result of each training run, by doing it or by finding it. */
export function reportOn(opened: OpenStudy, runsOf: typeof trainAll): Promise<StudyReport> {
  const { outputDir } = opened.context.study;
  return holdStudy(opened, async () => {
    const datasets = await makeDatasets(opened.parsers, opened.context);
    const report = await gatherFigures(opened, datasets, runsOf);
    // A kill must not leave an old report beside new tables.
    for (const name of REPORT_FILES) rmSync(join(outputDir, name), { force: true });
    const { byParser } = datasets.intersection;
    const lines = byParser.map(({ lost }) => lost.map((line) => `${JSON.stringify(line)}\n`).join(""));
    await writeWhole(join(outputDir, "lost.jsonl"), lines);
    await writeReport(outputDir, report);
    return report;
  });
}

async function gatherFigures(opened: OpenStudy, datasets: Datasets, runsOf: typeof trainAll): Promise<StudyReport> {
  const { context, warnings } = opened;
  const { study, input, onWarning } = context;
  const { parsers, intersection, manifests, forTraining } = datasets;
  const { ids, byParser, holdouts, fromAnyParser, copies } = intersection;
  const example = await drawExample(parsers, intersection, context);
  const runs = await runsOf(forTraining, context);
  for (const warning of trainingWarnings(runs)) onWarning?.(warning);

  const names = parsers.map(({ name }) => name);
  const treeCounts = byParser.map((own) => own.treeCounts);
  const { distributions, binEdges, treeTests } = treeFigures(names, treeCounts);
  return {
    formatVersion: STUDY_FORMAT_VERSION,
    versions: { treemill: ownPackage.version, node: process.versions.node },
    input: { paths: study.input.map(pathOf), files: input.files.length, bytes: input.bytes },
    unit: manifests[0].unit,
    samples: { common: ids.length, fromAnyParser, copies, holdouts },
    parsers: parsers.map(({ name, version, config, speed, samples }, at) => ({
      name,
      version,
      settings: config,
      speed,
      datasetBytes: Object.values(manifests[at].checksums).reduce((sum, { bytes }) => sum + bytes, 0),
      mined: samples,
      losses: byParser[at].losses,
      trees: distributions[at],
    })),
    binEdges,
    treeTests,
    models: study.models.map((model) =>
      modelFigures({ ...model, config: configOfRuns(model, forTraining, study) }, names, runs),
    ),
    example,
    warnings: [...warnings],
  };
}
