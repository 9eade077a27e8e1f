// One command for the whole life of some work: it attaches to the jobs that are in the queue, or else submits what is
// not done.
import { TreemillError, UsageError } from "../../core/errors.js";
import { listFailures, SlurmError } from "./failure.js";
import { hashOf, type Submission } from "./job-folder.js";
import { eventually, pause } from "./patience.js";
import { renderScript } from "./script.js";
import { checkArraySizes, dependencyOf, submitJobs } from "./submit.js";
import { Tracker } from "./tracker.js";
import { watch } from "./watch.js";
import type { SlurmJobs, SlurmOptions, SlurmOutcome, Work } from "./work.js";

export async function runWork<Result>(work: Work<Result>, options: SlurmOptions): Promise<SlurmOutcome<Result>> {
  if (options.dryRun) return dryRun(work, options);
  const { tracker, isAttached } = await findOrSubmit(work, options);
  if (!tracker) return { state: "finished", result: await awaitResult(work, options), failures: [] };

  const jobs = describeJobs(tracker, work, isAttached);
  options.onJobs?.(jobs);
  if (options.detach) {
    if (isAttached) await tellStanding(tracker, options);
    return { state: "detached", ...jobs };
  }
  const failures = await watch(tracker, options);
  if (tracker.statuses().at(-1)?.state !== "finished" && failures.length > 0) throw new SlurmError(failures);
  return { state: "finished", result: await awaitResult(work, options), failures };
}

/** There is no tracker if the work is done. */
async function findOrSubmit(
  work: Work<unknown>,
  options: SlurmOptions,
): Promise<{ tracker?: Tracker; isAttached: boolean }> {
  const { folder } = work;
  for (;;) {
    const earlier = await look(work);
    if (earlier.live.length > 0 && earlier.submission?.isWhole !== false) {
      checkAttachable(earlier, work, options);
      return { tracker: earlier, isAttached: true };
    }
    const jobs = await work.plan();
    if (jobs.length === 0) return { isAttached: false };
    await checkArraySizes(jobs, work);
    await tellEarlierFailures(earlier, options);
    const submission = await folder.whileLocked(async () => {
      // Another command has come first.
      if (hashOf(folder.submission()) !== hashOf(earlier.submission)) return undefined;
      await clearQueue(earlier, options);
      options.signal?.throwIfAborted();
      await work.prepare();
      return submitJobs(jobs, work);
    });
    if (submission) return { tracker: new Tracker(folder, submission, work.shareOf), isAttached: false };
  }
}

async function look({ folder, shareOf }: Work<unknown>): Promise<Tracker> {
  for (;;) {
    const tracker = new Tracker(folder, folder.submission(), shareOf);
    await tracker.refresh();
    // Or the queue may have shown another command's newer jobs.
    if (hashOf(folder.submission()) === hashOf(tracker.submission)) return tracker;
  }
}

function checkAttachable(tracker: Tracker, { folder, key, settings }: Work<unknown>, options: SlurmOptions): void {
  const { submission, cluster, live } = tracker;
  const cancel = `\`${cluster.cancelCommand(live)}\``;
  if (submission?.key !== key) {
    const whose = submission ? "under another config" : "though their records there are gone";
    throw new UsageError(
      `Slurm has jobs queued or running for ${folder.outputDir}, ${whose}. Wait for them, or cancel them with ${cancel}.`,
    );
  }
  if (submission.resourcesKey !== hashOf(settings)) {
    options.onWarning?.(
      `"slurm" has changed, but the jobs keep what they asked for. To apply it now, run ${cancel}, and then this command again.`,
    );
  }
}

/** Cancels what is left of a submission that broke off, or whose first jobs failed. */
async function clearQueue(tracker: Tracker, { signal }: SlurmOptions): Promise<void> {
  const startTime = performance.now();
  await tracker.cluster.cancel([...tracker.live, ...tracker.doomed]);
  while (tracker.live.length > 0) {
    await pause(startTime, signal);
    await tracker.refresh();
  }
}

async function tellEarlierFailures(tracker: Tracker, { onNotice }: SlurmOptions): Promise<void> {
  const failures = tracker.submission?.isWhole ? await tracker.failures() : [];
  if (failures.length > 0) onNotice?.(`Last time: ${listFailures(failures).replace(/^A/, "a")}`);
}

async function tellStanding(tracker: Tracker, { onTasks, onWarning }: SlurmOptions): Promise<void> {
  const statuses = tracker.statuses();
  onTasks?.(statuses);
  const failures = await tracker.failures(statuses);
  if (failures.length > 0) onWarning?.(listFailures(failures));
}

function describeJobs({ submission, cluster }: Tracker, { folder }: Work<unknown>, isAttached: boolean): SlurmJobs {
  const jobs = (submission as Submission).jobs.map(({ role, id, tasks }) => ({
    role,
    id,
    tasks: tasks.map(({ title }) => title),
  }));
  return { jobs, isAttached, logs: folder.logs, cancelCommand: cluster.cancelCommand(jobs.map(({ id }) => id)) };
}

async function awaitResult<Result>({ folder, result }: Work<Result>, { signal }: SlurmOptions): Promise<Result> {
  const found = await eventually(result, signal);
  if (found !== undefined) return found;
  throw new TreemillError(
    `The jobs have ended well, but this host does not see their result in ${folder.outputDir}. It must be on a file system that the nodes share.`,
  );
}

async function dryRun(work: Work<unknown>, options: SlurmOptions): Promise<SlurmOutcome<never>> {
  // It must work without Slurm.
  const earlier = work.folder.submission()?.isWhole ? await look(work).catch(() => undefined) : undefined;
  if (earlier && earlier.live.length > 0) {
    checkAttachable(earlier, work, options);
    options.onNotice?.(
      `Slurm has these jobs queued or running, to which the command would attach: ${earlier.live.join(", ")}.`,
    );
    await tellStanding(earlier, options);
    return { state: "dry run", scripts: [] };
  }
  const jobs = await work.plan();
  if (earlier && jobs.length > 0) await tellEarlierFailures(earlier, options);
  const roles = jobs.map(({ role }) => ({ role, id: role }));
  const scripts = jobs.map((job) => {
    const { file, text } = renderScript(job, work.settings, work.folder);
    return { file, text, dependency: dependencyOf(job, roles) };
  });
  return { state: "dry run", scripts };
}
