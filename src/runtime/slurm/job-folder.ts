import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { systemMessageOf, TreemillError, UsageError } from "../../core/errors.js";
import { replaceFile } from "../replace-file.js";
import type { Role, SubmittedJob } from "./job.js";

export const SLURM_FOLDER = "treemill-slurm";

/** The jobs that were last submitted for a folder. */
export interface Submission {
  readonly time: string;
  /** Stands for what the jobs make. */
  readonly key: string;
  /** Stands for what they asked for. */
  readonly resourcesKey: string;
  /** Only if it is not the default one. */
  readonly cluster?: string;
  readonly jobs: readonly SubmittedJob[];
  /** False until the last job is in. */
  readonly isWhole: boolean;
}

/** The scripts, logs and state of an output folder's jobs. */
export class JobFolder {
  /** The output folder as an absolute path, which no command takes for an option. */
  readonly root: string;
  readonly path: string;
  readonly logs: string;
  private readonly tag: string;

  constructor(readonly outputDir: string) {
    this.root = resolve(outputDir);
    this.path = join(this.root, SLURM_FOLDER);
    this.logs = join(this.path, "logs");
    this.tag = hashOf(realPathOf(this.path)).slice(0, 10);
  }

  /** Jobs are found by name: ids are reused, and one is lost if sbatch's answer is. */
  jobName(role: Role): string {
    return `treemill-${role}-${this.tag}`;
  }

  file(name: string): string {
    return join(this.path, name);
  }

  script(role: Role): string {
    return this.file(`${role}.sh`);
  }

  /** Every attempt at a task adds to one log. */
  log(role: Role, index?: number): string {
    return join(this.logs, index === undefined ? `${role}.log` : `${role}-${index}.log`);
  }

  /** Undefined for a file that is missing or damaged. */
  read<Content>(name: string): Content | undefined {
    try {
      return JSON.parse(readFileSync(this.file(name), "utf8")) as Content;
    } catch {
      return undefined;
    }
  }

  write<Content>(name: string, content: Content): Promise<void> {
    return replaceFile(this.file(name), `${JSON.stringify(content, null, 2)}\n`);
  }

  submission(): Submission | undefined {
    return this.read("submission.json");
  }

  record(submission: Submission): Promise<void> {
    return this.write("submission.json", submission);
  }

  /** Makes the folder, and keeps other commands from submitting, on any host, until `action` has ended. */
  async whileLocked<Result>(action: () => Promise<Result>): Promise<Result> {
    try {
      mkdirSync(this.logs, { recursive: true });
    } catch (error) {
      throw new UsageError(`The output folder ${this.outputDir} cannot be written: ${systemMessageOf(error)}.`);
    }
    const { lock } = (await import("proper-lockfile")).default;
    const release = await lock(this.path, {
      lockfilePath: this.file("submitting"),
      retries: { retries: 240, factor: 1, minTimeout: 500 },
      stale: 30_000,
      // The tasks' own locks still keep two from writing one file.
      onCompromised: () => undefined,
    }).catch((cause: unknown) => {
      const isHeld = (cause as NodeJS.ErrnoException).code === "ELOCKED";
      const reason = isHeld ? "another command is submitting them" : systemMessageOf(cause);
      throw new TreemillError(`No jobs can be submitted for ${this.outputDir}: ${reason}.`, { cause });
    });
    return action().finally(() => release().catch(() => undefined));
  }
}

export function hashOf(value: unknown): string {
  return createHash("sha256")
    .update(JSON.stringify([value]))
    .digest("hex");
}

/** Also of a path that is not there yet. */
function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}
