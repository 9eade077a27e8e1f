import { jobLayout, type JobLayout } from "../../runtime/slurm/job-layout.js";
import type { Job } from "../../runtime/slurm/job.js";
import { inherit } from "../../runtime/slurm/resources.js";
import { runWorkflow } from "../../runtime/slurm/run-workflow.js";
import type { SlurmOptions, SlurmOutcome } from "../../runtime/slurm/workflow.js";
import type { CompareOptions } from "../events.js";
import { olderReport } from "../older-study.js";
import { holdStudy, openStudy, type OpenStudy } from "../open-study.js";
import type { StudyReport } from "../report/types.js";
import { resolveStudy } from "../resolve-study.js";
import { announceStale } from "../runs.js";
import { withStoredDefaults } from "../stored-defaults.js";
import { runNames, runTitle, type RunName, type Study, type StudyInput } from "../study.js";
import { workLeft } from "../work-left.js";
import { checkGpusAreUsed } from "./idle-gpus.js";
import { indexOfRun, readJobReport, readPlan, reportKey, studyJobs, studyKey, writePlan } from "./job-files.js";

export interface CompareOnSlurmOptions
  extends SlurmOptions, Pick<CompareOptions, "force" | "resume" | "remine" | "configFile"> {}

/**
 * As `compare`, by Slurm jobs: one that mines, an array with a task for each training run, and one that writes the
 * report. A training run that fails is among the outcome's `failures`. If another job fails, it throws a SlurmError.
 */
export async function compareOnSlurm(
  written: StudyInput | Study,
  options: CompareOnSlurmOptions = {},
): Promise<SlurmOutcome<StudyReport>> {
  const study = withStoredDefaults(await resolveStudy(written), options);
  const layout = jobLayout(study.outputDir);
  let older: StudyReport | undefined;
  return runWorkflow(options, {
    ...studyJobs(layout),
    settings: study.slurm ?? {},
    key: studyKey(study),
    ifTooMany: () => "Split the study into several with fewer parsers, models or seeds.",
    async plan() {
      older = await olderReport(study, options);
      if (older) return { jobs: [], prepare: () => Promise.resolve() };
      const opened = await openStudy(study, options, !options.dryRun);
      const known = readPlan(layout)?.runs ?? [];
      const runs = [...known, ...runNames(study).filter((name) => indexOfRun(known, name) < 0)];
      // What is to be done again is forgotten here, so that a job which is requeued does not start over.
      const prepare = (): Promise<void> => holdStudy(opened, () => writePlan(layout, { study, runs }));
      return { jobs: planJobs(opened, runs, layout), prepare };
    },
    result: () => Promise.resolve(older ?? readJobReport(layout)?.report),
  });
}

function planJobs(opened: OpenStudy, runs: readonly RunName[], layout: JobLayout): Job[] {
  const { context } = opened;
  const { study } = context;
  // The mining job cancels the runs that turn out to be kept.
  const { datasets, plans, toTrain } = workLeft(opened);
  if (datasets && toTrain.length === 0 && readJobReport(layout)?.madeFrom === reportKey(study, datasets, plans))
    return [];
  announceStale(plans, context);
  if (toTrain.length > 0) checkGpusAreUsed(context);

  const slurm = study.slurm ?? {};
  const command = (role: string): string[] => ["compare-job", role, layout.root];
  const untrained = { resources: inherit(slurm, slurm.mining), configKey: slurm.mining ? "slurm.mining" : "slurm" };
  const taskOf = (name: RunName): Job["tasks"][number] => ({ title: runTitle(name), index: indexOfRun(runs, name) });
  const mine: Job = { ...untrained, role: "mine", tasks: [{ title: "mining" }], command: command("mine") };
  const train: Job = {
    role: "train",
    tasks: toTrain.map(taskOf),
    resources: slurm,
    configKey: "slurm",
    after: { mine: "afterok" },
    command: [...command("train"), { afterIndex: "" }],
  };
  const report: Job = {
    ...untrained,
    role: "report",
    tasks: [{ title: "report" }],
    after: { mine: "afterok", train: "afterany" },
    command: command("report"),
  };
  return [...(datasets ? [] : [mine]), ...(toTrain.length > 0 ? [train] : []), report];
}
