import { constants } from "node:os";
import { join } from "node:path";
import { systemMessageOf, TreemillError } from "../../core/errors.js";
import type { Journal } from "../../dataset/journal.js";
import { ChangedRun, resumeOrRestart, type ReuseOptions } from "../../runtime/output/resume.js";
import { writeJson } from "../../runtime/output/whole-file.js";
import { changedKeys, THEN_AND_NOW } from "./changes.js";
import { changedSetup, IDENTITY_FILE, readIdentity, WORK_FOLDER, type Identity } from "./identity.js";
import { changedFiles, readListing, type Listing } from "./listing.js";

/** The slow parts of a run beside mining. `checking` reads back a stopped run's files; `splitting` also finds copies. */
export type Stage = "checking" | "splitting" | "writing" | "finishing";

export interface RunOptions extends ReuseOptions {
  /** Called with each warning as it arises. The manifest has them too. */
  readonly onWarning?: (message: string) => void;
  /** Called with the share of a stage that is done. A stage that cannot measure this reports only 0. */
  readonly onStage?: (stage: Stage, share: number) => void;
  /** Stops the run after the batch that is being written, and leaves it for `resume`. */
  readonly signal?: AbortSignal;
  /** How often the run saves its place. By default every second. */
  readonly checkpointSeconds?: number;
  /** The file that the config was read from, which the run must not write over. */
  readonly configFile?: string;
}

/** A merge has no listing of its own. */
export interface RunDescription {
  readonly identity: Identity;
  readonly listing?: Listing;
}

/** Whether the folder holds a run to go on with. Throws a ChangedRun, which names `output`, for another run. */
export function holdsThisRun(folder: string, output: string, { identity, listing }: RunDescription): boolean {
  const earlier = readIdentity(folder);
  if (!earlier) return false;
  let changes = changedSetup(earlier, identity, THEN_AND_NOW);
  changes.push(...changedKeys(earlier.shard, identity.shard, THEN_AND_NOW, "shard"));
  if ((earlier.shards === undefined) !== (identity.shards === undefined)) {
    changes.push(`it holds a run of \`treemill ${identity.shards ? "mine" : "merge"}\``);
  } else if (earlier.shards !== identity.shards) {
    changes.push("the shards are not those that the merge began with");
  } else if (listing && earlier.listing !== identity.listing && earlier.formatVersion === identity.formatVersion) {
    const files = changedFiles(readListing(join(folder, WORK_FOLDER)), listing.entries(), THEN_AND_NOW);
    changes = changes.concat(files);
  }
  if (changes.length > 0) throw new ChangedRun(output, changes);
  return true;
}

/** Starts a run in a folder that has been cleared. The identity goes last: without it, nothing is resumed. */
export function recordRun(folder: string, { identity, listing }: RunDescription): void {
  listing?.writeTo(join(folder, WORK_FOLDER));
  writeJson(join(folder, IDENTITY_FILE), identity);
}

export async function restoreRun(journal: Journal, { onStage, onNotice }: RunOptions): Promise<void> {
  if (await journal.restore((share) => onStage?.("checking", share))) return;
  onNotice?.("Some of what the last run wrote is missing or damaged, so this one goes on from before that.");
}

/** As `resumeOrRestart`, and says of a full disk that the run can be resumed. */
export async function attemptRun<Options extends RunOptions, Result>(
  folder: string,
  options: Options,
  run: (options: Options) => Promise<Result>,
): Promise<Result> {
  try {
    return await resumeOrRestart(folder, options, run);
  } catch (error) {
    for (let cause = error; cause instanceof Error; cause = cause.cause) {
      const { code = "", errno } = cause as NodeJS.ErrnoException;
      // Node has no name for EDQUOT.
      const isQuota = errno === -constants.errno.EDQUOT;
      if (!isQuota && !["ENOSPC", "EFBIG"].includes(code)) continue;
      throw new TreemillError(
        `${folder} cannot be written: ${isQuota ? "the disk quota is used up" : systemMessageOf(cause)}. What was done is kept. Make room, and run again with --resume.`,
        { cause: error },
      );
    }
    throw error;
  }
}
