import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, TreemillError, UsageError } from "../../core/errors.js";
import { hashOf } from "../hash.js";
import { jsonText, writeWhole } from "../output/whole-file.js";
import { Cluster, hasEnded } from "./cluster.js";
import { jobName, JOBS, type Submission } from "./job-layout.js";
import { indicesOf, type Job } from "./job.js";
import { renderScript } from "./script.js";
import type { Workflow } from "./workflow.js";

/** `earlier` has the ids of the jobs that are submitted before this one. */
export function dependencyOf({ after = {} }: Job, earlier: readonly { role: string; id: string }[]): string {
  return earlier.flatMap(({ role, id }) => (after[role] ? `${after[role]}:${id}` : [])).join(",");
}

/** Refuses an array that is too large, of which sbatch would only say that it is invalid. */
export async function checkArraySizes(jobs: readonly Job[], { settings, ifTooMany }: Workflow<unknown>): Promise<void> {
  const indices = jobs.flatMap(indicesOf);
  if (indices.length === 0 || settings.options?.clusters) return;
  const { size, tasks } = await new Cluster().arrayLimits();
  if (size === 0) throw new UsageError("This cluster allows no job arrays: its MaxArraySize is 0.");
  if (Math.max(...indices) < size && indices.length <= tasks) return;
  const [most, setting] = tasks < size ? [tasks, "max_array_tasks"] : [size, "MaxArraySize"];
  throw new UsageError(`This cluster's ${setting} allows an array of up to ${most} tasks. ${ifTooMany(most)}`);
}

/** Submits all of the jobs, or leaves none in the queue. */
export async function submitJobs(
  jobs: readonly Job[],
  { layout, settings, key }: Workflow<unknown>,
): Promise<Submission> {
  const time = new Date().toISOString();
  let submission: Submission = { time, key, resourcesKey: hashOf(settings), jobs: [], isWhole: false };
  let cluster = new Cluster();
  const record = (): Promise<void> => writeWhole(join(layout.path, JOBS.marker), jsonText(submission));
  await mkdir(layout.logs, { recursive: true });
  try {
    await record();
    for (const job of jobs) {
      const { role, tasks, configKey, after } = job;
      const script = renderScript(job, settings, layout);
      await writeWhole(script.file, script.text);
      const accepted = await cluster.submit(script, dependencyOf(job, submission.jobs)).catch((cause: unknown) => {
        const advice = `The ${role} job's script is ${script.file}, and its options come from "${configKey}" in the config.`;
        throw new TreemillError(`${messageOf(cause)}\n${advice}`, { cause });
      });
      cluster = accepted.cluster;
      submission = {
        ...submission,
        cluster: cluster.name,
        jobs: [...submission.jobs, { role, id: accepted.id, tasks, configKey, after }],
        isWhole: job === jobs.at(-1),
      };
      await record();
    }
    return submission;
  } catch (error) {
    // A job whose sbatch timed out may be in the queue all the same. The next command cancels any that this misses.
    await cluster
      .queue(jobs.map(({ role }) => jobName(layout, role)))
      .then((rows) => cluster.cancel([...new Set(rows.filter((row) => !hasEnded(row)).map(({ id }) => id))]))
      .catch(() => undefined);
    throw error;
  }
}
