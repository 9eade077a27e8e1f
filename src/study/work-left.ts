import { keptDatasets, type DatasetsRecord } from "./datasets.js";
import type { OpenStudy } from "./open-study.js";
import { keptResult, planRuns, type PlannedRun } from "./runs.js";
import { runNames, type RunName } from "./study.js";

export interface WorkLeft {
  /** Undefined if they are to be made. There are no plans then. */
  readonly datasets: DatasetsRecord | undefined;
  readonly plans: readonly PlannedRun[];
  /** Which runs can be kept depends on their data, so without datasets this has them all. */
  readonly toTrain: readonly RunName[];
}

/** As far as can be told before any work. */
export function workLeft({ parsers, context }: OpenStudy): WorkLeft {
  const datasets = context.force || context.remine?.length ? undefined : keptDatasets(parsers, context);
  if (!datasets) return { datasets, plans: [], toTrain: runNames(context.study) };
  const plans = planRuns(datasets.forTraining, context);
  return { datasets, plans, toTrain: plans.filter((plan) => !keptResult(plan)).map(({ name }) => name) };
}
