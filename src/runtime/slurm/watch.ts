import { messageOf } from "../../core/errors.js";
import { describeFailure, type SlurmFailure } from "./failure.js";
import { pause } from "./polling.js";
import type { Tracker } from "./tracker.js";
import type { SlurmOptions } from "./workflow.js";

// Slurm's reasons for a wait that will not end by itself.
const IS_STUCK = /^Partition(Time|Node)Limit|^PartitionConfig|^BadConstraints|^Invalid|^QOSMin|NotAllowed|PerJob|held/i;

/** Waits until no job is left in the queue, and returns the tasks that failed. */
export async function watch(tracker: Tracker, options: SlurmOptions): Promise<SlurmFailure[]> {
  const { onTasks, onWarning, onNotice, signal } = options;
  const startTime = performance.now();
  const told = new Set<string>();
  const isNews = (what: string): boolean => !told.has(what) && Boolean(told.add(what));
  let isSilent = false;
  for (; ; await pause(startTime, signal)) {
    try {
      await tracker.refresh();
      await tracker.cluster.cancel(tracker.blocked);
    } catch (error) {
      signal?.throwIfAborted();
      if (!isSilent)
        onWarning?.(`Slurm does not answer. The jobs go on, and treemill keeps asking. ${messageOf(error)}`);
      isSilent = true;
      continue;
    }
    if (isSilent) onNotice?.("Slurm answers again.");
    isSilent = false;

    const statuses = tracker.statuses();
    onTasks?.(statuses);
    if (tracker.live.length === 0) return tracker.failures(statuses);
    const newlyFailed = statuses.filter(({ state, jobId }) => state === "failed" && isNews(jobId));
    for (const failure of await tracker.failures(newlyFailed)) onWarning?.(describeFailure(failure));
    for (const { role, reason = "" } of statuses) {
      if (!IS_STUCK.test(reason) || !isNews(`${role} ${reason}`)) continue;
      const cure = /held/i.test(reason)
        ? "It starts only after `scontrol release`."
        : `To ask for other resources, run \`${tracker.cluster.cancelCommand(tracker.live)}\`, and then this command again.`;
      onWarning?.(`The ${role} job may never start. Slurm's reason is ${reason}. ${cure}`);
    }
  }
}
