import type { SlurmFailure } from "./failure.js";
import type { JobFolder } from "./job-folder.js";
import type { Job, Role } from "./job.js";
import type { SlurmSettings } from "./resources.js";
import type { ShareOf, TaskStatus } from "./tracker.js";

/** Something to be done by Slurm jobs. It knows its files, and nothing of the queue. */
export interface Work<Result> {
  readonly folder: JobFolder;
  readonly settings: SlurmSettings;
  /** Stands for what is to be made. Jobs under another key are not attached to. */
  readonly key: string;
  /** What to do about an array that is larger than the cluster allows. */
  readonly ifTooMany: (most: number) => string;
  /** Checks what it can, and returns the jobs for what is not done, in order. It writes nothing in the output folder. */
  readonly plan: () => Promise<Job[]>;
  /** Writes what the planned jobs read. */
  readonly prepare: () => Promise<void>;
  readonly shareOf: ShareOf;
  /** Undefined until the last job's files are there. */
  readonly result: () => Promise<Result | undefined>;
}

export interface SlurmJobs {
  /** The tasks are their titles, such as "shard 3". */
  readonly jobs: readonly { readonly role: Role; readonly id: string; readonly tasks: readonly string[] }[];
  /** They were in the queue already. */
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
  /** Called after each look at the queue. */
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
  /** As for sbatch's --dependency, with roles in place of ids: `afterok:shard`. */
  readonly dependency: string;
}
