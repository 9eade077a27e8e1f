// What a mining run under Slurm keeps in its output folder, and how far that shows it to be.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { MANIFEST_FILE, readManifest } from "../../dataset/manifest.js";
import type { Leftovers } from "../../inputs/source.js";
import { namesIn } from "../../runtime/output/moves.js";
import { UNFINISHED_FOLDER } from "../../runtime/output/paths.js";
import { ChangedRun } from "../../runtime/output/resume.js";
import { jsonText, readJson, writeWhole } from "../../runtime/output/whole-file.js";
import type { JobLayout } from "../../runtime/slurm/job-layout.js";
import type { Progress } from "../corpus-miner.js";
import type { MineResult } from "../mine.js";
import { holdsThisRun } from "../resume/begin-run.js";
import { THEN_AND_NOW } from "../resume/changes.js";
import { changedSinceDataset, identityOf, readIdentity, WORK_FOLDER } from "../resume/identity.js";
import type { Listing } from "../resume/listing.js";
import type { Config } from "../settings/types.js";
import {
  PROGRESS_FILE,
  readSummary,
  SHARD_FILE,
  shardFolder,
  shardNamed,
  spoolCutShort,
} from "../shards/shard-files.js";
import type { Shard } from "../shards/shard.js";

// A shard that has mined every byte has yet to be marked as finished.
const NEARLY_DONE = 0.99;

/** What was submitted, and what the submitting host saw of the input, for the summary. */
export interface MiningPlan extends Pick<MineResult, "noun" | "otherFiles" | "excluded"> {
  readonly shards: number;
  /** Only after `force`: when the manifest that is to be replaced was written, or 0 if there was none. */
  readonly replaces?: number;
}

type StartedShard = Shard & { readonly folder: string };

const planFile = ({ path }: JobLayout): string => join(path, "mining.json");

/** The config that the jobs read. */
export const jobConfigFile = ({ path }: JobLayout): string => join(path, "config.yaml");

export const unfinishedFolder = ({ outputDir }: JobLayout): string => join(outputDir, UNFINISHED_FOLDER);

export function readPlan(layout: JobLayout): MiningPlan | undefined {
  return readJson(planFile(layout));
}

export async function writePlan(layout: JobLayout, plan: MiningPlan, config: unknown): Promise<void> {
  const text = stringify(config, { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN", lineWidth: 0 });
  // The reader of configs may take a bare no-break space for a plain one.
  await writeWhole(jobConfigFile(layout), text.replaceAll("\u00a0", "\\_"));
  await writeWhole(planFile(layout), jsonText(plan));
}

/** Those of an earlier run with another number of shards too. */
export function startedShards({ path }: JobLayout): StartedShard[] {
  return namesIn(path).flatMap((name) => {
    const shard = shardNamed(name);
    return shard ? { ...shard, folder: join(path, name) } : [];
  });
}

/** The shards that are finished, but damaged or older than a file of the input. */
export function doubtfulShards(layout: JobLayout, { newest }: Leftovers): StartedShard[] {
  return startedShards(layout).filter(({ folder }) => {
    const summary = readSummary(folder);
    return summary && (summary.newest?.modifiedAt !== newest?.modifiedAt || spoolCutShort(folder, summary));
  });
}

/** 0 if the output folder has no dataset. */
export function manifestTime({ outputDir }: JobLayout): number {
  return statSync(join(outputDir, MANIFEST_FILE), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** A dataset that waits to be replaced does not count. */
export function isMerged(layout: JobLayout): boolean {
  return ![0, readPlan(layout)?.replaces].includes(manifestTime(layout)) && !existsSync(unfinishedFolder(layout));
}

/** From 0 to 1. */
export function shardProgress(layout: JobLayout, shard: Shard): number {
  const folder = shardFolder(layout.path, shard);
  // The merge deletes the shards.
  if (existsSync(join(folder, SHARD_FILE)) || (!existsSync(join(folder, WORK_FOLDER)) && isMerged(layout))) return 1;
  const progress = readJson<Progress>(join(folder, PROGRESS_FILE));
  return progress ? Math.min(NEARLY_DONE, progress.bytes / (progress.totalBytes || 1)) : 0;
}

/**
 * Throws a UsageError unless what the output folder holds has this config, input and number of shards.
 * Otherwise a job would wait in the queue only to refuse.
 */
export function checkEarlierWork(layout: JobLayout, config: Config, listing: Listing, shardCount: number): void {
  const { outputDir } = config;
  const identity = identityOf(config, listing.digest);
  if (isMerged(layout)) {
    const manifest = readManifest(outputDir);
    const changes = changedSinceDataset(manifest, identity);
    if (manifest.input?.listing !== listing.digest) changes.push("the input has other files now");
    if (changes.length > 0) throw new ChangedRun(outputDir, changes);
    return;
  }
  const isReplacing = readPlan(layout)?.replaces !== undefined;
  const unfinished = isReplacing ? undefined : readIdentity(unfinishedFolder(layout));
  if (unfinished && unfinished.shards === undefined)
    throw new ChangedRun(outputDir, ["it holds a run of `treemill mine` without Slurm, which --resume goes on with"]);

  for (const { folder, ...shard } of startedShards(layout)) {
    // Other shards would be other parts of the input, so none could be kept.
    if (shard.count !== shardCount)
      throw new ChangedRun(outputDir, [`slurm.shards ${THEN_AND_NOW(String(shard.count), String(shardCount))}`]);
    holdsThisRun(folder, outputDir, { identity: { ...identity, shard }, listing });
  }
}
