import { cpus } from "node:os";
import { plural } from "../../core/counting.js";
import type { Skipped } from "../../dataset/metadata.js";
import type { MinedBatch } from "../../mine/batch-miner.js";
import type { Batch } from "../../mine/batches.js";
import type { Settings } from "../../mine/config/types.js";
import { mineInOrder, threadCount } from "../../mine/pool.js";
import type { Roll } from "../../mine/roll.js";
import { UNSTEADY_REASONS } from "../../parsers/parser.js";
import { fillsHeap } from "../../parsers/registry.js";
import type { Speed } from "../../report/study/types.js";
import { tuneEngine } from "../../runtime/engine.js";
import { watchMemory } from "../../runtime/memory-watch.js";
import { SpoolWriter } from "./spool.js";
import type { TaskEvents } from "./step-runner.js";

/** Each has a value for each batch. The rolls are small, and are read at every run. */
export interface Spools {
  readonly batches: string;
  readonly rolls: string;
}

export interface SpooledRoll extends Roll {
  readonly skipped: readonly Skipped[];
}

export interface MiningTask {
  readonly kind: "mine";
  readonly settings: Settings;
  readonly batches: readonly Batch[];
  readonly spools: Spools;
}

export interface MiningResult {
  readonly samples: number;
  /** Those on which the parser failed or was too slow. Another try may go better. */
  readonly failedFiles: number;
  readonly version: string;
  readonly speed: Speed;
}

/** Mines every sample, and keeps the batches as the workers made them, for any subset to be written from. */
export async function mineToSpool(
  { settings, batches, spools }: MiningTask,
  { onProgress }: TaskEvents,
): Promise<MiningResult> {
  const startTime = performance.now();
  const memory = watchMemory(process.pid);
  const batchSpool = new SpoolWriter<MinedBatch>(spools.batches);
  const rollSpool = new SpoolWriter<SpooledRoll>(spools.rolls);
  const totalBytes = batches.reduce((sum, { bytes }) => sum + bytes, 0);
  const versions = new Set<string>();
  let [files, bytes, samples, failedFiles] = [0, 0, 0, 0];
  for await (const [batch, { roll, ...mined }] of mineInOrder(batches, settings, { keepsRoll: true })) {
    if (!fillsHeap(settings.parser.name)) tuneEngine();
    batchSpool.write(mined);
    rollSpool.write({ ...(roll as Roll), skipped: mined.skipped });
    versions.add(mined.parserVersion);
    files += batch.files.length;
    bytes += batch.bytes;
    samples += mined.counts.samples.written;
    failedFiles += mined.skipped.filter(({ reason }) => UNSTEADY_REASONS.includes(reason)).length;
    onProgress(bytes / (totalBytes || 1), plural(samples, "sample"));
    if (batch === batches.at(-1)) memory.look();
  }
  const seconds = (performance.now() - startTime) / 1000;
  batchSpool.close();
  rollSpool.close();
  const speed = {
    seconds,
    filesPerSecond: files / seconds,
    megabytesPerSecond: bytes / 1e6 / seconds,
    peakMegabytes: memory.stop() || (process.resourceUsage().maxRSS * 1024) / 1e6,
    threads: threadCount(settings, batches),
    processor: cpus().at(0)?.model.trim() ?? "unknown",
  };
  return { samples, failedFiles, version: [...versions].join(", "), speed };
}
