// The state of a submission's tasks, from what Slurm says and what they have written. Neither alone is enough: Slurm
// forgets a job minutes after it ends, and a shared file system may show a file late.
import { join } from "node:path";
import { Cluster, hasEnded, type JobRecord } from "./cluster.js";
import { explainFailure, type SlurmFailure } from "./failure.js";
import { jobName, type JobLayout, type Submission } from "./job-layout.js";
import { taskName, type JobTask, type SubmittedJob } from "./job.js";

/** What it takes to follow a folder's jobs. */
export interface JobSet {
  readonly layout: JobLayout;
  /** Every role that a job may have. */
  readonly roles: readonly string[];
  /** How far a task is by its files, from 0 to 1. Only a finished one has 1. */
  readonly shareOf: (role: string, index?: number) => number;
  /** Matches the lines of a log that only report progress, and so explain no failure. */
  readonly progressLine: RegExp;
}

export interface TaskStatus extends JobTask {
  readonly role: string;
  readonly jobId: string;
  /** `skipped` is a task that could not start, since one that it waited for failed. */
  readonly state: "waiting" | "running" | "finished" | "failed" | "skipped";
  readonly share: number;
  /** Slurm's reason for a wait, such as `Priority`. */
  readonly reason?: string;
}

const IS_WAITING = /^(PENDING|SUSPENDED|SPECIAL_EXIT|REQUEUE|RESV_DEL_HOLD|EXPEDITING)/;

export class Tracker {
  readonly cluster: Cluster;
  readonly jobs: readonly SubmittedJob[];
  /** The ids of the folder's jobs that are queued or running, except the blocked ones. */
  live: readonly string[] = [];
  /** Jobs that wait for a job that has failed. Slurm removes them only at its next round of scheduling. */
  blocked: readonly string[] = [];
  /** By the task's id. One that has ended stays when Slurm forgets it. */
  private readonly rows = new Map<string, JobRecord>();
  private readonly finished = new Set<string>();

  constructor(
    private readonly set: JobSet,
    readonly submission: Submission | undefined,
  ) {
    this.cluster = new Cluster(submission?.cluster);
    this.jobs = submission?.jobs ?? [];
  }

  /** Polls the controller once. */
  async refresh(): Promise<void> {
    const roles = new Set([...this.set.roles, ...this.jobs.map(({ role }) => role)]);
    const rows = await this.cluster.queue([...roles].map((role) => jobName(this.set.layout, role)));
    for (const [id, row] of this.rows) if (!hasEnded(row)) this.rows.delete(id);
    for (const row of rows) this.rows.set(taskId(row.id, row), row);
    const queued = new Set(rows.filter((row) => !hasEnded(row)).map(({ id }) => id));
    const failed = new Set(
      rows.filter(({ id, state }) => !queued.has(id) && state !== "COMPLETED").map(({ id }) => id),
    );
    this.blocked = this.jobs
      .filter((job) => queued.has(job.id) && this.neededBy(job).some(({ id }) => failed.has(id)))
      .filter(({ id }) => rows.every((row) => row.id !== id || row.state === "PENDING"))
      .map(({ id }) => id);
    this.live = [...queued]
      .filter((id) => !this.blocked.includes(id))
      .sort((one, other) => Number(one) - Number(other));
  }

  statuses(): TaskStatus[] {
    const statuses: TaskStatus[] = [];
    for (const job of this.jobs) {
      const needed = this.neededBy(job).map(({ role }) => role);
      const cannotStart = statuses.some(({ role, state }) => state === "failed" && needed.includes(role));
      // A later job that has started proves that this one finished, and may have removed its files.
      const isPassed = this.jobs.some((later) => this.neededBy(later).includes(job) && this.isUnderWay(later));
      for (const task of job.tasks) statuses.push(this.statusOf(job, task, cannotStart, isPassed));
    }
    return statuses;
  }

  async failures(statuses = this.statuses()): Promise<SlurmFailure[]> {
    const failed = statuses.filter(({ state }) => state === "failed");
    const isForgotten = failed.some(({ jobId }) => !this.rows.has(jobId));
    const history = isForgotten ? await this.cluster.history(this.jobs.map(({ id }) => id)) : [];
    const failures: SlurmFailure[] = [];
    for (const { title, role, index, jobId } of failed) {
      const isOwn = (row: JobRecord): boolean =>
        taskId(row.id, row) === jobId && row.name === jobName(this.set.layout, role);
      const row = this.rows.get(jobId) ?? history.filter(hasEnded).findLast(isOwn);
      if (row?.state === "COMPLETED") continue;
      const { configKey } = this.jobs.find((job) => job.role === role) as SubmittedJob;
      const names = { task: title, jobId, log: join(this.set.layout.logs, `${taskName(role, index)}.log`) };
      failures.push(await explainFailure(names, row, configKey, this.set.progressLine));
    }
    return failures;
  }

  private statusOf({ id, role }: SubmittedJob, task: JobTask, cannotStart: boolean, isPassed: boolean): TaskStatus {
    const jobId = taskId(id, task);
    const row = this.rows.get(jobId);
    const status = { ...task, role, jobId };
    if (row && !hasEnded(row) && !this.blocked.includes(id)) {
      if (IS_WAITING.test(row.state)) return { ...status, state: "waiting", share: 0, reason: row.reason };
      return { ...status, state: "running", share: this.set.shareOf(role, task.index) };
    }
    if (row?.state === "COMPLETED" || this.finished.has(jobId) || this.set.shareOf(role, task.index) === 1)
      this.finished.add(jobId);
    if (this.finished.has(jobId) || isPassed) return { ...status, state: "finished", share: 1 };
    return { ...status, state: cannotStart ? "skipped" : "failed", share: 0 };
  }

  private isUnderWay({ id, tasks }: SubmittedJob): boolean {
    return tasks.some((task) => /^(RUNNING|COMPLET)/.test(this.rows.get(taskId(id, task))?.state ?? ""));
  }

  private neededBy({ after }: SubmittedJob): SubmittedJob[] {
    return this.jobs.filter(({ role }) => after?.[role] === "afterok");
  }
}

export function taskId(id: string, { index }: Pick<JobTask, "index">): string {
  return index === undefined ? id : `${id}_${index}`;
}
