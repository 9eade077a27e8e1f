// Where the scripts, logs and state of an output folder's jobs lie.
import { join, resolve } from "node:path";
import { hashOf } from "../hash.js";
import type { FolderKind } from "../output/output.js";
import { realPathOf } from "../output/paths.js";
import { readJson } from "../output/whole-file.js";
import type { SubmittedJob } from "./job.js";

const SLURM_FOLDER = "treemill-slurm";

/** The jobs' folder as an output. Its name shows that it is treemill's. */
export const JOBS: FolderKind = { noun: "Slurm jobs", marker: "submission.json", recognizes: () => true };

/** The jobs that were last submitted for a folder. */
export interface Submission {
  readonly time: string;
  /** The workflow's `key`. */
  readonly key: string;
  /** A digest of the resources that the jobs asked for. */
  readonly resourcesKey: string;
  /** Only if it is not the default one. */
  readonly cluster?: string;
  readonly jobs: readonly SubmittedJob[];
  /** False until the last job is submitted. */
  readonly isWhole: boolean;
}

export interface JobLayout {
  /** As the user named it. */
  readonly outputDir: string;
  /** The same as an absolute path, which no command can mistake for an option. */
  readonly root: string;
  /** treemill-slurm/ in it. */
  readonly path: string;
  readonly logs: string;
  /** Tells this folder's jobs from those of others. */
  readonly tag: string;
}

export function jobLayout(outputDir: string): JobLayout {
  const root = resolve(outputDir);
  const path = join(root, SLURM_FOLDER);
  return { outputDir, root, path, logs: join(path, "logs"), tag: hashOf(realPathOf(path)).slice(0, 10) };
}

/** Jobs are found by name, since Slurm reuses ids, and an id is unknown if sbatch's answer was lost. */
export function jobName({ tag }: JobLayout, role: string): string {
  return `treemill-${role}-${tag}`;
}

export function readSubmission({ path }: JobLayout): Submission | undefined {
  return readJson(join(path, JOBS.marker));
}
