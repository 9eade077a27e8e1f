import { constants } from "node:os";
import { systemMessageOf, TreemillError } from "../../core/errors.js";
import type { Journal } from "../../dataset/journal.js";
import type { Reuse, RunFolder } from "../../dataset/run-folder.js";
import { ChangedRun, changedKeys, DamagedRun, listed, THEN_AND_NOW } from "./changes.js";
import { changedSetup, readIdentity, writeWhole, type Identity } from "./identity.js";
import { changedFiles, readListing, type Listing } from "./listing.js";

/** What takes long beside mining: reading back what a stopped run wrote, the search for copies and the split, and the rest. */
export type Stage = "checking" | "allotting" | "writing" | "finishing";

export interface RunOptions extends Reuse {
  /** Called with each warning as it arises. The manifest has them too. */
  readonly onWarning?: (message: string) => void;
  /** Called before something that takes a while, such as installing a parser. */
  readonly onNotice?: (message: string) => void;
  /** Called with the share of a stage that is done. Those that cannot tell report only 0. */
  readonly onStage?: (stage: Stage, share: number) => void;
  /** Stops the run after the batch that is being written, and leaves it for `resume`. */
  readonly signal?: AbortSignal;
  /** How often the run saves its place. By default every second. */
  readonly checkpointSeconds?: number;
}

/** A merge has no listing of its own. */
export interface RunDescription {
  readonly identity: Identity;
  readonly listing?: Listing;
}

/** Whether the folder holds a run to go on with. Throws a ChangedRun if that is another than this one. */
export function holdsThisRun(folder: RunFolder, { identity, listing }: RunDescription): boolean {
  const earlier = readIdentity(folder.path);
  if (!earlier) return false;
  const changes = changedSetup(earlier, identity, THEN_AND_NOW);
  changes.push(...changedKeys(earlier.shard, identity.shard, THEN_AND_NOW, "shard"));
  if ((earlier.shards === undefined) !== (identity.shards === undefined)) {
    changes.push(`it holds a run of \`treemill ${identity.shards ? "mine" : "merge"}\``);
  } else if (earlier.shards !== identity.shards) {
    changes.push("the shards are not those that the merge began with");
  } else if (listing && earlier.listing !== identity.listing && earlier.formatVersion === identity.formatVersion) {
    throw new ChangedRun(
      folder.name,
      changes.concat(changedFiles(readListing(folder.work), listing.entries(), THEN_AND_NOW)),
    );
  }
  if (changes.length > 0) throw new ChangedRun(folder.name, changes);
  return true;
}

/** In a folder that has been cleared. */
export function recordRun(folder: RunFolder, { identity, listing }: RunDescription): void {
  folder.startJournal();
  listing?.writeTo(folder.work);
  writeWhole(folder.recordFile, identity);
}

export async function restoreRun(journal: Journal, { onStage, onNotice }: RunOptions): Promise<void> {
  if (await journal.restore((share) => onStage?.("checking", share))) return;
  onNotice?.("Some of what the last run wrote is missing or damaged, so this one goes on from before that.");
}

/** With both `resume` and `force`, a run that cannot go on starts anew. A full disk is told as what it is. */
export async function attemptRun<Options extends RunOptions, Result>(
  folder: string,
  options: Options,
  run: (options: Options) => Promise<Result>,
): Promise<Result> {
  try {
    return await run(options);
  } catch (error) {
    if ((error instanceof ChangedRun || error instanceof DamagedRun) && options.force && options.resume) {
      const causes = error instanceof ChangedRun ? error.changes : ["what was written there is damaged"];
      options.onNotice?.(`The run in ${folder} cannot go on, so it starts anew:\n${listed(causes)}`);
      return attemptRun(folder, { ...options, resume: false }, run);
    }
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
