import { join } from "node:path";
import { Journal } from "../../dataset/journal.js";
import { writeSpool } from "../../dataset/spool.js";
import type { Output } from "../../runtime/output/output.js";
import { writeJson } from "../../runtime/output/whole-file.js";
import { openMiningOutput, protectSources } from "../mining-output.js";
import { resolveConfig } from "../settings/resolve.js";
import type { Config, ConfigInput } from "../settings/types.js";
import { CorpusMiner, type Progress, type MineOptions } from "../corpus-miner.js";
import { attemptRun, holdsThisRun, recordRun, restoreRun } from "../resume/begin-run.js";
import { WORK_FOLDER } from "../resume/identity.js";
import { spoolAll } from "../spooled-batches.js";
import { loadSteps } from "../steps.js";
import {
  clearShard,
  CONTEXT_SPOOL,
  PROGRESS_FILE,
  reopenShard,
  SHARD,
  SHARD_FILE,
  shardFolder,
  type ShardContext,
  type ShardSummary,
} from "./shard-files.js";
import { checkShard, type Shard } from "./shard.js";

const MILLISECONDS_BETWEEN_PROGRESS = 2000;

export interface ShardResult extends Shard {
  readonly folder: string;
  readonly files: number;
  /** Before copies are dropped. */
  readonly samples: number;
  /** Its size on disk. */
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
    const output = openMiningOutput(path, SHARD, config, own);
    const onProgress = reportingTo(path, own.onProgress);
    const mining = await CorpusMiner.open(config, await loadSteps(config), { ...own, onProgress }, shard);
    protectSources(output, mining.inputs);
    const { mined, bytes } = await output.hold(() => fill(output, mining, { config, shard }, own));
    const size = Object.values(bytes).reduce((sum, part) => sum + part);
    return { files: mined.files, samples: mined.samples, bytes: size, threads: mining.threads };
  });
  return { ...shard, folder: path, ...result, seconds: (performance.now() - startTime) / 1000 };
}

/** Also writes the progress to a file, so that it can be followed from another machine. */
function reportingTo(folder: string, onProgress: MineOptions["onProgress"]): (progress: Progress) => void {
  let writtenAt = -Infinity;
  return (progress) => {
    onProgress?.(progress);
    if (performance.now() - writtenAt < MILLISECONDS_BETWEEN_PROGRESS) return;
    writtenAt = performance.now();
    writeJson(join(folder, PROGRESS_FILE), progress);
  };
}

/** A finished shard is resumed like any other, which checks it and its input, and repairs it if it is damaged. */
async function fill(
  output: Output,
  mining: CorpusMiner,
  { config, shard }: { readonly config: Config; readonly shard: Shard },
  options: MineOptions,
): Promise<ShardSummary> {
  const folder = output.path;
  const goesOn = options.resume && holdsThisRun(folder, folder, mining.description);
  if (!goesOn) {
    await clearShard(folder);
    recordRun(folder, mining.description);
  }
  const { leftovers, noun } = mining.inputs;
  const known = leftovers.skipped.length;
  const journal = new Journal(join(folder, WORK_FOLDER), { ...options, checkHeld: () => output.checkHeld() });
  try {
    if (goesOn) await restoreRun(journal, options);
    async function* batches(): ReturnType<CorpusMiner["batches"]> {
      for await (const batch of mining.batches(journal, folder)) {
        reopenShard(folder);
        yield batch;
      }
    }
    const { bytes } = await spoolAll(journal, batches());
    const { otherFiles, excluded, newest } = leftovers;
    const skipped = [leftovers.skipped.slice(0, known), leftovers.skipped.slice(known)] as const;
    const context: ShardContext = { config, noun, warnings: [...mining.warnings], skipped, otherFiles, excluded };
    writeSpool(join(folder, CONTEXT_SPOOL), [context]);
    // A network disk may report a failed write only on closing, which must come before the shard counts as finished.
    journal.close();
    const plan = { batches: mining.planned, digest: mining.planDigest };
    const summary = { ...shard, mined: mining.mined, plan, bytes, newest };
    writeJson(join(folder, PROGRESS_FILE), { ...mining.progress, totalBytes: mining.mined.bytes });
    writeJson(join(folder, SHARD_FILE), summary);
    return summary;
  } finally {
    journal.close();
  }
}
