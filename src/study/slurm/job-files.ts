// The files through which a study's jobs and the command that submits them talk to each other.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { TreemillError, UsageError } from "../../core/errors.js";
import { hashOf } from "../../runtime/hash.js";
import { readJson } from "../../runtime/output/whole-file.js";
import { jobLayout, readSubmission, type JobLayout } from "../../runtime/slurm/job-layout.js";
import { taskName } from "../../runtime/slurm/job.js";
import { Tracker, type JobSet } from "../../runtime/slurm/tracker.js";
import type { DatasetsRecord } from "../datasets.js";
import type { StudyReport } from "../report/types.js";
import { keptResult, type PlannedRun } from "../runs.js";
import { writeRecord } from "../study-files.js";
import { decidingStudyKeys, type RunName, type Study } from "../study.js";

const FINISHED_FOLDER = "finished";

/** What the jobs are to do. */
export interface StudyPlan {
  readonly study: Study;
  /** By the index of its task. The list only grows, so that a run keeps its log from one submission to the next. */
  readonly runs: readonly RunName[];
}

/** Digests of what a report was made from, and of the report. */
export interface ReportRecord {
  readonly madeFrom: string;
  readonly report: string;
}

const planFile = ({ path }: JobLayout): string => join(path, "study.json");

/** A task writes this file when it has finished. */
export function finishedFile({ path }: JobLayout, role: string, index?: number): string {
  return join(path, FINISHED_FOLDER, taskName(role, index));
}

export function studyJobs(layout: JobLayout): JobSet {
  return {
    layout,
    roles: ["mine", "train", "report"],
    shareOf: (role, index) => Number(existsSync(finishedFile(layout, role, index))),
    progressLine: /^(\d+%|\[\d+\/)/,
  };
}

/** The jobs as far as Slurm can be asked, which it may not be on a compute node, or where the folder was copied to. */
export async function pollStudy(layout: JobLayout): Promise<Tracker> {
  const tracker = new Tracker(studyJobs(layout), readSubmission(layout));
  await tracker.refresh().catch(() => undefined);
  return tracker;
}

export function readPlan(layout: JobLayout): StudyPlan | undefined {
  return readJson(planFile(layout));
}

export function requirePlan(layout: JobLayout): StudyPlan {
  const plan = readPlan(layout);
  if (!plan) throw new TreemillError(`${planFile(layout)} cannot be read. Run the study again.`);
  return plan;
}

/** Also forgets which tasks of the last submission finished. */
export async function writePlan(layout: JobLayout, plan: StudyPlan): Promise<void> {
  rmSync(join(layout.path, FINISHED_FOLDER), { recursive: true, force: true });
  await writeRecord(planFile(layout), plan);
}

/** The report that the report job wrote, if nothing has replaced it. */
export function readJobReport(layout: JobLayout): { report: StudyReport; madeFrom: string } | undefined {
  const record = readJson<ReportRecord>(finishedFile(layout, "report"));
  const report = record && readJson<StudyReport>(join(layout.outputDir, "report.json"));
  return report && hashOf(report) === record.report ? { report, madeFrom: record.madeFrom } : undefined;
}

export function studyKey(study: Study): string {
  // The order of parsers and models is that of the report.
  const order = [study.parsers, study.models].map((entries) => entries.map(({ name }) => name));
  return hashOf(study.input, decidingStudyKeys(study), order);
}

export function reportKey(study: Study, datasets: DatasetsRecord | undefined, runs: readonly PlannedRun[]): string {
  const figures = runs.map((run) => keptResult(run)?.figures);
  return hashOf(studyKey(study), datasets?.key, figures);
}

export function indexOfRun(runs: readonly RunName[], { parser, model, seed }: RunName): number {
  return runs.findIndex((run) => run.parser === parser && run.model === model && run.seed === seed);
}

/** Training jobs do not lock the study's folder, so the lock alone would let a local run in among them. */
export async function checkNoJobs({ outputDir }: Study): Promise<void> {
  const layout = jobLayout(outputDir);
  if (!readSubmission(layout) || existsSync(finishedFile(layout, "report"))) return;
  const { live, cluster } = await pollStudy(layout);
  if (live.length === 0) return;
  throw new UsageError(
    `Slurm has jobs queued or running for ${outputDir}. Add --executor slurm to wait for them, or cancel them with \`${cluster.cancelCommand(live)}\`.`,
  );
}
