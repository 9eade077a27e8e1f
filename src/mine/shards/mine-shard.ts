import { renameSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../core/errors.js";
import { checkIsFolder, RunFolder } from "../../dataset/run-folder.js";
import { SpoolWriter } from "../../dataset/spool.js";
import { resolveConfig } from "../settings/resolve.js";
import type { Config, ConfigInput } from "../settings/types.js";
import type { Progress } from "../progress.js";
import { CorpusMiner, type MineOptions } from "../corpus-miner.js";
import { attemptRun, holdsThisRun, recordRun, restoreRun } from "../resume/begin-run.js";
import { WORK_FORMAT_VERSION, writeWhole } from "../resume/identity.js";
import { spoolAll } from "../spooled-batches.js";
import { loadSteps } from "../steps.js";
import {
  checkShard,
  clearShard,
  PROGRESS_FILE,
  reopenShard,
  SETTING_SPOOL,
  SHARD_FILE,
  shardFolder,
  shardStatus,
  type Shard,
  type ShardSetting,
  type ShardSummary,
} from "./shard-folder.js";

const MILLISECONDS_BETWEEN_PROGRESS = 2000;

export interface ShardResult extends Shard {
  readonly folder: string;
  readonly files: number;
  /** Before copies are dropped. */
  readonly samples: number;
  /** On disk. */
  readonly bytes: number;
  readonly threads: number;
  readonly seconds: number;
}

/** Mines one shard's share of the input into a folder of its own under `outputDir`, for `merge`. */
export async function mineShard(
  input: ConfigInput | Config,
  shard: Shard,
  options: MineOptions = {},
): Promise<ShardResult> {
  const startTime = performance.now();
  checkShard(shard);
  const config = await resolveConfig(input);
  const path = shardFolder(config.outputDir, shard);
  const result = await attemptRun(path, options, async (own) => {
    const folder = openFolder(config.outputDir, path, own);
    const onProgress = reportingTo(folder, own.onProgress);
    const mining = await CorpusMiner.open(config, await loadSteps(config), { ...own, onProgress }, shard);
    await folder.take(own.onNotice);
    try {
      const { mined, bytes } = await fill(folder, mining, { config, shard }, own);
      const size = Object.values(bytes).reduce((sum, part) => sum + part);
      return { files: mined.files, samples: mined.samples, bytes: size, threads: mining.threads };
    } finally {
      folder.release();
    }
  });
  return { ...shard, folder: path, ...result, seconds: (performance.now() - startTime) / 1000 };
}

function openFolder(outputDir: string, path: string, { force, resume }: MineOptions): RunFolder {
  checkIsFolder(outputDir);
  checkIsFolder(path);
  const folder = new RunFolder(path);
  const { state } = shardStatus(path);
  if (force || resume || state === "missing") return folder;
  throw new UsageError(
    state === "finished"
      ? `${path} holds this shard already. Pass --force to mine it again.`
      : `${path} holds a run that did not finish. Pass --resume to go on with it, or --force to start anew.`,
  );
}

/** So that it can be followed from another machine. */
function reportingTo(folder: RunFolder, onProgress: MineOptions["onProgress"]): (progress: Progress) => void {
  let writtenAt = -Infinity;
  return (progress) => {
    onProgress?.(progress);
    if (performance.now() - writtenAt < MILLISECONDS_BETWEEN_PROGRESS) return;
    writtenAt = performance.now();
    writeWhole(join(folder.path, PROGRESS_FILE), progress);
  };
}

/** A finished shard is resumed like any other, which checks it and its input, and mends it if it is damaged. */
async function fill(
  folder: RunFolder,
  mining: CorpusMiner,
  { config, shard }: { readonly config: Config; readonly shard: Shard },
  options: MineOptions,
): Promise<ShardSummary> {
  const goesOn = options.resume && holdsThisRun(folder, mining.description);
  if (!goesOn) {
    await clearShard(folder);
    recordRun(folder, mining.description);
  }
  const { leftovers, noun } = mining.inputs;
  const known = leftovers.skipped.length;
  const journal = folder.openJournal(options);
  try {
    if (goesOn) await restoreRun(journal, options);
    async function* batches(): ReturnType<CorpusMiner["batches"]> {
      for await (const batch of mining.batches(journal, folder.path)) {
        reopenShard(folder.path);
        yield batch;
      }
    }
    const { bytes } = await spoolAll(journal, batches());
    const { otherFiles, excluded, newest } = leftovers;
    const skipped = [leftovers.skipped.slice(0, known), leftovers.skipped.slice(known)] as const;
    writeSetting(folder, { config, noun, warnings: [...mining.warnings], skipped, otherFiles, excluded });
    // Another machine may merge it, so errors that a network disk keeps until then must come first.
    journal.close();
    const plan = { batches: mining.planned, digest: mining.planDigest };
    const summary = { formatVersion: WORK_FORMAT_VERSION, ...shard, mined: mining.mined, plan, bytes, newest };
    writeWhole(join(folder.path, PROGRESS_FILE), { ...mining.progress, totalBytes: mining.mined.bytes });
    writeWhole(join(folder.path, SHARD_FILE), summary);
    return summary;
  } finally {
    journal.close();
  }
}

function writeSetting(folder: RunFolder, setting: ShardSetting): void {
  const file = join(folder.work, SETTING_SPOOL);
  const spool = new SpoolWriter<ShardSetting>(`${file}.part`);
  try {
    spool.write(setting);
  } finally {
    spool.close();
  }
  renameSync(spool.path, file);
}
