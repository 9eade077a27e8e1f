import type { SlurmFailure } from "./failure.js";
import type { Job } from "./job.js";
import type { SlurmSettings } from "./resources.js";
import type { JobSet, TaskStatus } from "./tracker.js";

/** Work that is done by a chain of Slurm jobs. It knows its own files, and nothing of the queue. */
export interface Workflow<Result> extends JobSet {
  readonly settings: SlurmSettings;
  /** A digest of what is to be made. A command attaches only to jobs with the same key. */
  readonly key: string;
  /** The advice for an array that is larger than the cluster allows. */
  readonly ifTooMany: (most: number) => string;
  /** Checks what it can, and finds what is not done. It writes nothing in the output folder. */
  readonly plan: () => Promise<JobPlan>;
  /** Undefined until the last job's files are there. */
  readonly result: () => Promise<Result | undefined>;
}

export interface JobPlan {
  /** In order. There are none if the work is done. */
  readonly jobs: readonly Job[];
  /** Writes what the jobs read. */
  readonly prepare: () => Promise<void>;
}

export interface SlurmJobs {
  /** `tasks` holds their titles. */
  readonly jobs: readonly { readonly role: string; readonly id: string; readonly tasks: readonly string[] }[];
  /** Whether they were in the queue already. */
  readonly isAttached: boolean;
  /** The folder of their logs. */
  readonly logs: string;
  readonly cancelCommand: string;
}

export interface SlurmOptions {
  /** Return the scripts that would be submitted, and change nothing. */
  readonly dryRun?: boolean;
  /** Return once the jobs are in the queue. */
  readonly detach?: boolean;
  /** Called once, when the jobs have been submitted, or found in the queue. */
  readonly onJobs?: (jobs: SlurmJobs) => void;
  /** Called each time the queue has been polled. */
  readonly onTasks?: (tasks: readonly TaskStatus[]) => void;
  readonly onWarning?: (message: string) => void;
  readonly onNotice?: (message: string) => void;
  /** Stops the waiting. The jobs go on. */
  readonly signal?: AbortSignal;
}

export type SlurmOutcome<Result> =
  | { readonly state: "dry run"; readonly scripts: readonly PlannedScript[] }
  | ({ readonly state: "detached" } & SlurmJobs)
  | { readonly state: "finished"; readonly result: Result; readonly failures: readonly SlurmFailure[] };

export interface PlannedScript {
  readonly file: string;
  readonly text: string;
  /** As for sbatch's --dependency, with roles in place of job ids. */
  readonly dependency: string;
}
