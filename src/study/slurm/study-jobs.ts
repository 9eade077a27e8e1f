// What each of a study's jobs does on its node.
import { TreemillError } from "../../core/errors.js";
import type { Manifest } from "../../dataset/manifest.js";
import { hashOf } from "../../runtime/hash.js";
import { Cluster } from "../../runtime/slurm/cluster.js";
import { readSubmission, type JobLayout } from "../../runtime/slurm/job-layout.js";
import { taskId } from "../../runtime/slurm/tracker.js";
import { eventually } from "../../runtime/slurm/watch.js";
import { reportOn } from "../compare.js";
import { makeDatasets, readDatasetsRecord } from "../datasets.js";
import type { CompareOptions } from "../events.js";
import { holdStudy, openStudy } from "../open-study.js";
import { announceStale, keptResult, performRun, planRun, planRuns, type RunContext, type RunOutcome } from "../runs.js";
import { writeRecord } from "../study-files.js";
import { runTitle } from "../study.js";
import { finishedFile, indexOfRun, pollStudy, reportKey, requirePlan, type ReportRecord } from "./job-files.js";

export async function mineJob(layout: JobLayout, options: CompareOptions): Promise<void> {
  const { study, runs } = requirePlan(layout);
  const opened = await openStudy(study, options);
  const { forTraining } = await holdStudy(opened, () => makeDatasets(opened.parsers, opened.context));
  const plans = planRuns(forTraining, opened.context);
  announceStale(plans, opened.context);

  const kept = plans.filter(keptResult).map(({ name }) => indexOfRun(runs, name));
  for (const index of kept) await writeRecord(finishedFile(layout, "train", index), true);
  const submission = readSubmission(layout);
  const array = submission?.jobs.find(({ role }) => role === "train");
  // Cancels the tasks of runs that are kept, so that they wait for no GPU. If this fails, each ends as soon as it starts.
  const tasks = array ? kept.map((index) => taskId(array.id, { index })) : [];
  await new Cluster(submission?.cluster).cancel(tasks).catch(() => undefined);
  await writeRecord(finishedFile(layout, "mine"), true);
}

export async function trainJob(layout: JobLayout, options: CompareOptions, index: number): Promise<void> {
  const { study, runs } = requirePlan(layout);
  const tasks = readSubmission(layout)?.jobs.find(({ role }) => role === "train")?.tasks;
  // This task was only submitted to fill a gap in a long list of indices.
  if (tasks && !tasks.some((task) => task.index === index)) return;
  const datasets = await eventually(() => readDatasetsRecord(study), options.signal);
  if (!datasets?.forTraining.length)
    throw new TreemillError(`The datasets in ${study.outputDir} are not written. Run the study again.`);
  const run = await performRun(planRun(runs[index], datasets.forTraining, study), { ...options, study });
  if ("error" in run) throw new TreemillError(run.error);
  await writeRecord(finishedFile(layout, "train", index), true);
}

export async function reportJob(layout: JobLayout, options: CompareOptions): Promise<void> {
  const opened = await openStudy(requirePlan(layout).study, options);
  const { context } = opened;
  const report = await reportOn(opened, (manifests) => collectRuns(manifests, layout, context));
  const datasets = readDatasetsRecord(context.study);
  const madeFrom = reportKey(context.study, datasets, planRuns(datasets?.forTraining ?? [], context));
  await writeRecord<ReportRecord>(finishedFile(layout, "report"), { madeFrom, report: hashOf(report) });
}

/** It trains nothing, since this job has no GPU. */
async function collectRuns(
  manifests: readonly Manifest[],
  layout: JobLayout,
  context: RunContext,
): Promise<RunOutcome[]> {
  const tracker = await pollStudy(layout);
  const errors = new Map((await tracker.failures()).map(({ task, message }) => [task, message]));
  const isAccountedFor = (): boolean =>
    planRuns(manifests, context).every((plan) => keptResult(plan) ?? errors.has(runTitle(plan.name)));
  await eventually(() => isAccountedFor() || undefined, context.signal);

  const runs: RunOutcome[] = [];
  for (const plan of planRuns(manifests, context)) {
    const error = errors.get(runTitle(plan.name)) ?? "Its data changed while the jobs ran.";
    runs.push(keptResult(plan) ? await performRun(plan, context) : { ...plan.name, error });
  }
  return runs;
}
