// A shard on disk: its spooled batches, and shard.json once they are all there.
import { rmSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Skipped } from "../../dataset/metadata.js";
import type { Leftovers, SourceNoun } from "../../inputs/source.js";
import type { FolderKind } from "../../runtime/output/output.js";
import { readJson } from "../../runtime/output/whole-file.js";
import type { MinedSoFar } from "../corpus-miner.js";
import { IDENTITY_FILE, WORK_FOLDER } from "../resume/identity.js";
import type { Config } from "../settings/types.js";
import { SPOOLS, type SpoolFolder } from "../spooled-batches.js";
import type { Shard } from "./shard.js";

export const SHARD_FILE = "shard.json";
export const PROGRESS_FILE = "progress.json";
export const CONTEXT_SPOOL = `${WORK_FOLDER}/context`;

/** A shard as an output. It is written in place, since it is resumed there and may be followed from another machine. */
export const SHARD: FolderKind = {
  noun: "this shard",
  marker: IDENTITY_FILE,
  // The marker lies in a folder with treemill's name.
  recognizes: () => true,
  files: [SHARD_FILE, PROGRESS_FILE],
  filesOf: () => [SHARD_FILE, PROGRESS_FILE, WORK_FOLDER],
  tolerates: /./s,
  advice: "Pass --resume to go on with it or check it, or --force to mine it again.",
};

/** What shard.json holds. */
export interface ShardSummary extends Shard {
  readonly mined: MinedSoFar;
  /** The number and a digest of the whole input's batches, the same in every shard. */
  readonly plan: { readonly batches: number; readonly digest: string };
  readonly bytes: SpoolFolder["bytes"];
  readonly newest: Leftovers["newest"];
}

/** What a merge needs beside the batches, so that it reads no input. Every shard has the same. */
export interface ShardContext extends Pick<Leftovers, "otherFiles" | "excluded"> {
  readonly config: Config;
  readonly noun: SourceNoun;
  readonly warnings: readonly string[];
  /** The files that were skipped outside any batch: first while listing the input, then while reading it. */
  readonly skipped: readonly [readonly Skipped[], readonly Skipped[]];
}

export function shardFolder(outputDir: string, { index, count }: Shard): string {
  return join(outputDir, `shard-${index}-of-${count}`);
}

/** The shard that a folder's name stands for. */
export function shardNamed(name: string): Shard | undefined {
  const [, index, count] = /^shard-(\d+)-of-(\d+)$/.exec(name) ?? [];
  return index === undefined ? undefined : { index: Number(index), count: Number(count) };
}

export function readSummary(folder: string): ShardSummary | undefined {
  return readJson(join(folder, SHARD_FILE));
}

export function spoolCutShort(folder: string, { bytes }: ShardSummary): string | undefined {
  const sizeOf = (name: string): number =>
    statSync(join(folder, WORK_FOLDER, name), { throwIfNoEntry: false })?.size ?? 0;
  return SPOOLS.find((name) => sizeOf(name) < bytes[name]);
}

/** Makes a shard count as unfinished, until a resumed run has checked it. */
export function reopenShard(folder: string): void {
  rmSync(join(folder, SHARD_FILE), { force: true });
}

/** Leaves the user's own files, such as logs. */
export async function clearShard(folder: string): Promise<void> {
  // In this order, what a kill leaves is never taken for finished, nor for the user's.
  const files = [SHARD_FILE, PROGRESS_FILE].flatMap((name) => [name, `${name}.part`]);
  for (const name of [...files, IDENTITY_FILE, WORK_FOLDER])
    await rm(join(folder, name), { recursive: true, force: true });
}
