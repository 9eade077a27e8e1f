// A shard on disk: its spooled batches, and shard.json once they are all there.
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { UsageError } from "../../core/errors.js";
import type { Skipped } from "../../dataset/metadata.js";
import { WORK_FOLDER, type RunFolder } from "../../dataset/run-folder.js";
import type { Config } from "../settings/types.js";
import type { MinedSoFar, Progress } from "../progress.js";
import type { Leftovers, SourceNoun } from "../../inputs/source.js";
import { SPOOLS, type SpoolFolder } from "../spooled-batches.js";

export const SHARD_FILE = "shard.json";
export const PROGRESS_FILE = "progress.json";
export const SETTING_SPOOL = "setting";
const MOST_SHARDS = 10_000;

/** Number `index`, from 0, of `count`. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export const WHOLE: Shard = { index: 0, count: 1 };

/** What shard.json holds. */
export interface ShardSummary extends Shard {
  readonly formatVersion: number;
  readonly mined: MinedSoFar;
  /** Of the whole input. */
  readonly plan: { readonly batches: number; readonly digest: string };
  readonly bytes: SpoolFolder["bytes"];
  readonly newest: Leftovers["newest"];
}

/** What a merge needs beside the batches, so that it reads no input. Every shard has the same. */
export interface ShardSetting extends Pick<Leftovers, "otherFiles" | "excluded"> {
  readonly config: Config;
  readonly noun: SourceNoun;
  readonly warnings: readonly string[];
  /** What was in no batch: those that the listing showed, and those that showed later. */
  readonly skipped: readonly [readonly Skipped[], readonly Skipped[]];
}

export function checkShard({ index, count }: Shard): void {
  if (!Number.isInteger(count) || count < 1 || count > MOST_SHARDS)
    throw new UsageError(`The number of shards must be from 1 to ${MOST_SHARDS}, not ${count}.`);
  if (!Number.isInteger(index) || index < 0 || index >= count)
    throw new UsageError(`There is no shard ${index}/${count}: they are numbered from 0 to ${count - 1}.`);
}

export function shardFolder(outputDir: string, { index, count }: Shard): string {
  return join(outputDir, `shard-${index}-of-${count}`);
}

/** The shard that a folder's name stands for. */
export function shardNamed(name: string): Shard | undefined {
  const [, index, count] = /^shard-(\d+)-of-(\d+)$/.exec(name) ?? [];
  return index === undefined ? undefined : { index: Number(index), count: Number(count) };
}

export interface ShardStatus {
  readonly state: "missing" | "unfinished" | "finished";
  readonly progress?: Progress;
}

/** Cheap, for polling. */
export function shardStatus(folder: string): ShardStatus {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const state = has(SHARD_FILE) ? "finished" : has(WORK_FOLDER) ? "unfinished" : "missing";
  return { state, progress: readJson<Progress>(join(folder, PROGRESS_FILE)) };
}

export function readSummary(folder: string): ShardSummary | undefined {
  return readJson(join(folder, SHARD_FILE));
}

export function spoolCutShort(folder: string, { bytes }: ShardSummary): string | undefined {
  const sizeOf = (name: string): number =>
    statSync(join(folder, WORK_FOLDER, name), { throwIfNoEntry: false })?.size ?? 0;
  return SPOOLS.find((name) => sizeOf(name) < bytes[name]);
}

/** It then counts as unfinished, until a resumed run has checked it. */
export function reopenShard(folder: string): void {
  rmSync(join(folder, SHARD_FILE), { force: true });
}

/** Leaves the user's own files, such as logs. */
export async function clearShard(folder: RunFolder): Promise<void> {
  reopenShard(folder.path);
  folder.forget();
  for (const name of [`${SHARD_FILE}.part`, PROGRESS_FILE, `${PROGRESS_FILE}.part`, WORK_FOLDER])
    await rm(join(folder.path, name), { recursive: true, force: true });
}

/** Undefined for a file that is missing or not whole. */
export function readJson<Content>(file: string): Content | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8")) as Content;
  } catch {
    return undefined;
  }
}
