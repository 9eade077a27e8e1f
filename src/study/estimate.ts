import { rmSync } from "node:fs";
import { join } from "node:path";
import { TreemillError } from "../core/errors.js";
import type { TrainingConfig } from "../models/config.js";
import type { StudyContext } from "./events.js";
import { runTask } from "./run-task.js";
import { datasetFolder, stepFile } from "./study-files.js";
import type { RunName } from "./study.js";
import type { Timing } from "./timing-task.js";

interface PendingRun {
  readonly name: RunName;
  readonly config: TrainingConfig;
  readonly bytes: number;
  readonly epochsLeft: number;
}

/** Times each model under the load that the study will give the machine, and tells `onEstimate`. */
export async function announceDuration(
  pending: readonly PendingRun[],
  jobs: number,
  context: StudyContext,
  environment: NodeJS.ProcessEnv,
): Promise<void> {
  const { onEstimate, onNotice } = context;
  if (!onEstimate || pending.length === 0) return;
  onNotice?.("Timing a few steps of each model, to tell how long training will take.");
  const seconds: number[] = [];
  const backends = new Set<string>();
  for (const model of new Set(pending.map(({ name }) => name.model))) {
    const runs = pending.filter(({ name }) => name.model === model);
    const timing = await timeAtOnce(typicalOf(runs), jobs, context, environment);
    if (!timing) continue;
    if (timing.backend) backends.add(timing.backend);
    seconds.push(...runs.map((run) => timing.once + timing.epoch * run.epochsLeft));
  }
  if (seconds.length === 0) return;
  // Each run goes to the job that is free first.
  const ends = new Array<number>(jobs).fill(0);
  for (const own of seconds) ends[ends.indexOf(Math.min(...ends))] += own;
  onEstimate({ seconds: Math.max(...ends), runs: seconds.length, backends: [...backends] });
}

/** The run whose data is nearest to the mean size, since larger samples take longer. */
function typicalOf(runs: readonly PendingRun[]): PendingRun {
  const sizes = runs.map(({ bytes }) => bytes);
  const mean = sizes.reduce((sum, size) => sum + size) / sizes.length;
  const gaps = sizes.map((size) => Math.abs(size - mean));
  return runs[gaps.indexOf(Math.min(...gaps))];
}

/** Undefined if the model fails. Its runs will say why. */
async function timeAtOnce(
  { name, config }: PendingRun,
  jobs: number,
  { study, signal }: StudyContext,
  environment: NodeJS.ProcessEnv,
): Promise<Timing | undefined> {
  const [dataset, scratch] = [datasetFolder(study, name.parser), stepFile(study, name.parser, "timing")];
  const endings = await Promise.allSettled(
    Array.from({ length: jobs }, (_, job) =>
      runTask(
        { kind: "time", dataset, folder: join(scratch, String(job)), config },
        { signal, onProgress: () => undefined },
        environment,
      ),
    ),
  );
  rmSync(scratch, { recursive: true, force: true });
  for (const ending of endings)
    if (ending.status === "rejected" && !(ending.reason instanceof TreemillError)) throw ending.reason;
  return endings.find((ending) => ending.status === "fulfilled")?.value;
}
