// What each of a study's jobs does on its node.
import { TreemillError } from "../../core/errors.js";
import type { Manifest } from "../../dataset/manifest.js";
import { eventually } from "../../runtime/slurm/patience.js";
import { taskId } from "../../runtime/slurm/tracker.js";
import { reportOn } from "../compare.js";
import { makeDatasets, type DatasetsRecord } from "../datasets.js";
import type { CompareOptions } from "../events.js";
import { holdingFolder, openStudy } from "../open-study.js";
import { announceStale, keptResult, performRun, planRun, planRuns, runTitle } from "../runs.js";
import type { Run, RunContext } from "../runs.js";
import { readRecord, StudyFolder } from "../study-folder.js";
import { indexOfRun, reportKey, type JobFiles } from "./job-files.js";

export async function mineJob(files: JobFiles, options: CompareOptions): Promise<void> {
  const { study, runs } = files.requireOrders();
  const opened = await openStudy(study, options);
  const { forTraining } = await holdingFolder(opened.context, () => makeDatasets(opened));
  const plans = planRuns(forTraining, opened.context);
  announceStale(plans, opened.context);

  const kept = plans.filter(keptResult).map(({ name }) => indexOfRun(runs, name));
  for (const index of kept) await files.markFinished("train", index);
  const { submission, cluster } = files.tracker();
  const array = submission?.jobs.find(({ role }) => role === "train");
  // So that they wait for no GPU. Where a node may not cancel, each ends as soon as it starts.
  if (array) await cluster.cancel(kept.map((index) => taskId(array.id, { index }))).catch(() => undefined);
  await files.markFinished("mine");
}

export async function trainJob(files: JobFiles, index: number, options: CompareOptions): Promise<void> {
  const { study, runs } = files.requireOrders();
  const tasks = files.submission()?.jobs.find(({ role }) => role === "train")?.tasks;
  // It only fills a gap in a long list of indices.
  if (tasks && !tasks.some((task) => task.index === index)) return;
  const context = { ...options, study, folder: new StudyFolder(study.outputDir) };
  const datasets = await eventually(() => readRecord<DatasetsRecord>(context.folder.datasetsRecord), options.signal);
  const name = runs[index];
  const manifest = datasets?.forTraining[study.parsers.findIndex((parser) => parser.name === name.parser)];
  if (!manifest) throw new TreemillError(`The datasets in ${study.outputDir} are not written. Run the study again.`);
  const run = await performRun(planRun(name, manifest, context), {}, context);
  if ("error" in run) throw new TreemillError(run.error);
  await files.markFinished("train", index);
}

export async function reportJob(files: JobFiles, options: CompareOptions): Promise<void> {
  const opened = await openStudy(files.requireOrders().study, options);
  const { context } = opened;
  const report = await reportOn(opened, (manifests) => collectRuns(manifests, files, context));
  const datasets = readRecord<DatasetsRecord>(context.folder.datasetsRecord);
  await files.markReported(reportKey(context.study, datasets, planRuns(datasets?.forTraining ?? [], context)), report);
}

/** It trains nothing, since this job has no GPU. */
async function collectRuns(manifests: readonly Manifest[], files: JobFiles, context: RunContext): Promise<Run[]> {
  const tracker = files.tracker();
  // A node may have no way to ask, and then the logs must do.
  await tracker.refresh().catch(() => undefined);
  const errors = new Map((await tracker.failures()).map(({ task, message }) => [task, message]));
  const isAccountedFor = (): boolean =>
    planRuns(manifests, context).every((plan) => keptResult(plan) ?? errors.has(runTitle(plan.name)));
  await eventually(() => isAccountedFor() || undefined, context.signal);

  const runs: Run[] = [];
  for (const plan of planRuns(manifests, context)) {
    const error = errors.get(runTitle(plan.name)) ?? "Its data changed while the jobs ran.";
    runs.push(keptResult(plan) ? await performRun(plan, {}, context) : { ...plan.name, error });
  }
  return runs;
}
