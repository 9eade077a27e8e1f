// Where the tasks of a submission stand, from what Slurm says and what they have written. Neither is enough: Slurm
// forgets a job minutes after its end, and a shared file system may show a file late.
import { Cluster, hasEnded, type Row } from "./cluster.js";
import { explainFailure, type SlurmFailure } from "./failure.js";
import type { JobFolder, Submission } from "./job-folder.js";
import { ROLES, type Role, type SubmittedJob, type Task } from "./job.js";

/** How far a task is by its files, from 0 to 1. Only a finished one has 1. */
export type ShareOf = (role: Role, index?: number) => number;

export interface TaskStatus extends Task {
  readonly role: Role;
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
  /** Jobs of the folder that are queued or running, and can still get anywhere. */
  live: readonly string[] = [];
  /** Those that wait for a job that has failed. Slurm removes them only at its next round of scheduling. */
  doomed: readonly string[] = [];
  /** By the task's id. One that has ended stays when Slurm forgets it. */
  private readonly rows = new Map<string, Row>();
  private readonly finished = new Set<string>();
  private readonly jobs: readonly SubmittedJob[];

  constructor(
    private readonly folder: JobFolder,
    readonly submission: Submission | undefined,
    private readonly shareOf: ShareOf,
  ) {
    this.cluster = new Cluster(submission?.cluster);
    this.jobs = submission?.jobs ?? [];
  }

  /** Asks the controller, once. */
  async refresh(): Promise<void> {
    const rows = await this.cluster.queue(ROLES.map((role) => this.folder.jobName(role)));
    for (const [id, row] of this.rows) if (!hasEnded(row)) this.rows.delete(id);
    for (const row of rows) this.rows.set(taskId(row.id, row), row);
    const queued = new Set(rows.filter((row) => !hasEnded(row)).map(({ id }) => id));
    const failed = new Set(
      rows.filter(({ id, state }) => !queued.has(id) && state !== "COMPLETED").map(({ id }) => id),
    );
    this.doomed = this.jobs
      .filter((job) => queued.has(job.id) && this.neededBy(job).some(({ id }) => failed.has(id)))
      .filter(({ id }) => rows.every((row) => row.id !== id || row.state === "PENDING"))
      .map(({ id }) => id);
    this.live = [...queued].filter((id) => !this.doomed.includes(id)).sort((one, other) => Number(one) - Number(other));
  }

  statuses(): TaskStatus[] {
    const statuses: TaskStatus[] = [];
    for (const job of this.jobs) {
      const needed = this.neededBy(job).map(({ role }) => role);
      const isBlocked = statuses.some(({ role, state }) => state === "failed" && needed.includes(role));
      // A later job may clear away what this one made.
      const isPassed = this.jobs.some((later) => this.neededBy(later).includes(job) && this.isUnderWay(later));
      for (const task of job.tasks) statuses.push(this.statusOf(job, task, isBlocked, isPassed));
    }
    return statuses;
  }

  async failures(statuses = this.statuses()): Promise<SlurmFailure[]> {
    const failed = statuses.filter(({ state }) => state === "failed");
    const isForgotten = failed.some(({ jobId }) => !this.rows.has(jobId));
    const history = isForgotten ? await this.cluster.history(this.jobs.map(({ id }) => id)) : [];
    const failures: SlurmFailure[] = [];
    for (const { title, role, index, jobId } of failed) {
      const isOwn = (row: Row): boolean => taskId(row.id, row) === jobId && row.name === this.folder.jobName(role);
      const row = this.rows.get(jobId) ?? history.filter(hasEnded).findLast(isOwn);
      if (row?.state === "COMPLETED") continue;
      const { configKey } = this.jobs.find((job) => job.role === role) as SubmittedJob;
      failures.push(await explainFailure({ task: title, jobId, log: this.folder.log(role, index) }, row, configKey));
    }
    return failures;
  }

  private statusOf({ id, role }: SubmittedJob, task: Task, isBlocked: boolean, isPassed: boolean): TaskStatus {
    const jobId = taskId(id, task);
    const row = this.rows.get(jobId);
    const status = { ...task, role, jobId };
    if (row && !hasEnded(row) && !this.doomed.includes(id)) {
      if (IS_WAITING.test(row.state)) return { ...status, state: "waiting", share: 0, reason: row.reason };
      return { ...status, state: "running", share: this.shareOf(role, task.index) };
    }
    if (row?.state === "COMPLETED" || this.finished.has(jobId) || this.shareOf(role, task.index) === 1)
      this.finished.add(jobId);
    if (this.finished.has(jobId) || isPassed) return { ...status, state: "finished", share: 1 };
    return { ...status, state: isBlocked ? "skipped" : "failed", share: 0 };
  }

  private isUnderWay({ id, tasks }: SubmittedJob): boolean {
    return tasks.some((task) => /^(RUNNING|COMPLET)/.test(this.rows.get(taskId(id, task))?.state ?? ""));
  }

  private neededBy({ after }: SubmittedJob): SubmittedJob[] {
    return this.jobs.filter(({ role }) => after?.[role] === "afterok");
  }
}

export function taskId(id: string, { index }: Pick<Task, "index">): string {
  return index === undefined ? id : `${id}_${index}`;
}
