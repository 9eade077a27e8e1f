import { fsyncSync } from "node:fs";
import { cpus } from "node:os";
import { classSpeller } from "../core/classes.js";
import { plural } from "../core/counting.js";
import type { Skipped } from "../dataset/metadata.js";
import { Spool } from "../dataset/spool.js";
import { Inputs } from "../inputs/inputs.js";
import { fillsHeap } from "../languages/parsers.js";
import type { MinedBatch } from "../mine/batch-collector.js";
import type { SampleIndex } from "../mine/split/sample-index.js";
import { planBatches } from "../mine/batches.js";
import { mineInOrder, threadCount } from "../mine/pool.js";
import type { Settings } from "../mine/settings/types.js";
import { UNSTEADY_REASONS } from "../parsers/parser.js";
import { tuneEngine } from "../runtime/engine.js";
import { watchMemory } from "../runtime/memory-watch.js";
import type { CorpusSpec } from "./corpus.js";
import type { TaskEvents } from "./events.js";
import type { Speed } from "./report/types.js";

/** Each file has a record for each batch. The indexes are small, and are read at every run. */
export interface SpoolPaths {
  readonly batches: string;
  readonly indexes: string;
}

export interface SpooledIndex extends SampleIndex {
  readonly skipped: readonly Skipped[];
}

export interface MiningTask {
  readonly kind: "mine";
  readonly settings: Settings;
  readonly spec: CorpusSpec;
  readonly batchCount: number;
  readonly spools: SpoolPaths;
}

export interface MiningResult {
  readonly samples: number;
  /** How many files crashed the parser or timed out. Another try may go better. */
  readonly failedFiles: number;
  readonly version: string;
  readonly speed: Speed;
}

/** Mines every sample, and keeps the batches as the workers made them, so that any subset can be written from them. */
export async function mineToSpool(
  { settings, spec, batchCount, spools }: MiningTask,
  { onProgress }: TaskEvents,
): Promise<MiningResult> {
  const options = { ...spec.options, spellClass: spec.spellsClasses ? classSpeller() : undefined };
  const batches = planBatches(await Inputs.open(spec.input, options), { hasDistinctIds: true });
  const threads = threadCount(settings, batchCount);
  const startTime = performance.now();
  const memory = watchMemory(process.pid);
  const batchSpool = new Spool<MinedBatch>(spools.batches);
  const indexSpool = new Spool<SpooledIndex>(spools.indexes);
  const versions = new Set<string>();
  let [done, files, bytes, samples, failedFiles] = [0, 0, 0, 0, 0];
  let skipped: Skipped[] = [];
  const results = mineInOrder(batches, settings, { threads, measuresTrees: true });
  for await (const [batch, { sampleIndex, ...mined }] of results) {
    if (!fillsHeap(settings.parser.name)) tuneEngine();
    batchSpool.append(mined, mined.continues);
    skipped = skipped.concat(mined.skipped);
    samples += mined.counts.samples.written;
    if (mined.continues) continue;
    indexSpool.append({ ...(sampleIndex as SampleIndex), skipped });
    versions.add(mined.parser.version);
    files += batch.files.length;
    bytes += batch.bytes;
    failedFiles += skipped.filter(({ reason }) => UNSTEADY_REASONS.includes(reason)).length;
    skipped = [];
    onProgress(++done / batchCount, plural(samples, "sample"));
    if (done === batchCount) memory.sample();
  }
  const seconds = (performance.now() - startTime) / 1000;
  for (const { file } of [batchSpool, indexSpool]) {
    // A later run trusts the spools by their sizes.
    fsyncSync(file.open());
    file.close();
  }
  const speed = {
    seconds,
    filesPerSecond: files / seconds,
    megabytesPerSecond: bytes / 1e6 / seconds,
    peakMegabytes: memory.stop() || (process.resourceUsage().maxRSS * 1024) / 1e6,
    threads,
    processor: cpus().at(0)?.model.trim() ?? "unknown",
  };
  return { samples, failedFiles, version: [...versions].join(", "), speed };
}
