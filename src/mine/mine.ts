import type { Manifest } from "../dataset/manifest.js";
import type { Skipped } from "../dataset/metadata.js";
import { OutputFolder } from "../dataset/output-folder.js";
import { languagesFor, prepareParser } from "../parsers/registry.js";
import type { MinedBatch } from "./batch-miner.js";
import { planBatches, type Batch } from "./batches.js";
import { resolveConfig } from "./config/resolve.js";
import type { Config, ConfigInput } from "./config/types.js";
import { noSources } from "./no-samples.js";
import { mineInOrder, threadCount } from "./pool.js";
import { findSources } from "./sources/find-sources.js";
import { loadSteps } from "./steps.js";
import { writeDataset } from "./write-dataset.js";

export interface Progress {
  readonly files: number;
  readonly totalFiles: number;
  /** Of source. */
  readonly bytes: number;
  readonly totalBytes: number;
  readonly samples: number;
}

export interface MineOptions {
  /** Replace what treemill wrote in the output folder before. */
  readonly force?: boolean;
  /** Called before the first batch of files, and after each. */
  readonly onProgress?: (progress: Progress) => void;
  /** Called with each warning as it arises. The manifest has them too. */
  readonly onWarning?: (message: string) => void;
  /** Called before something that takes a while, such as installing a parser. */
  readonly onNotice?: (message: string) => void;
  /** Stops the run after the batch that is being written, and leaves it unfinished. */
  readonly signal?: AbortSignal;
}

export interface MineResult {
  readonly outputDir: string;
  readonly manifest: Manifest;
  /** The first few lines of skipped.jsonl. */
  readonly firstSkipped: readonly Skipped[];
  /** Files in the input that are in no language being mined. */
  readonly otherFiles: number;
  readonly threads: number;
  readonly seconds: number;
}

/** Mines a dataset. Throws a UsageError before anything is written, or a TreemillError if the run fails. */
export async function mine(input: ConfigInput | Config, options: MineOptions = {}): Promise<MineResult> {
  const startTime = performance.now();
  const config = await resolveConfig(input);
  const steps = await loadSteps(config);
  const output = new OutputFolder(config.outputDir, options.force ?? false);

  const languages = languagesFor(config.parser);
  const sources = findSources(config.input, languages, config.limits.maxFileBytes);
  if (sources.files.length + sources.skipped.length === 0) throw noSources(config.input, languages, sources.otherFiles);
  const batches = planBatches(sources.files);
  const warnings = new Set(sources.warnings);
  // Before the old dataset is touched.
  for (const language of new Set(batches.map((batch) => batch.language))) {
    const notices = { onNotice: options.onNotice, onWarning: (warning: string) => warnings.add(warning) };
    await prepareParser(config.parser.name, language, config.parser, notices);
  }
  for (const warning of warnings) options.onWarning?.(warning);

  const totalBytes = batches.reduce((sum, { bytes }) => sum + bytes, 0);
  const progress = { files: 0, totalFiles: sources.files.length, bytes: 0, totalBytes, samples: 0 };
  async function* mined(): AsyncGenerator<[Batch, MinedBatch]> {
    options.onProgress?.({ ...progress });
    for await (const [batch, result] of mineInOrder(batches, config)) {
      options.signal?.throwIfAborted();
      yield [batch, result];
      progress.files += batch.files.length;
      progress.bytes += batch.bytes;
      progress.samples += result.counts.samples.written;
      options.onProgress?.({ ...progress });
    }
  }
  const content = { config, steps, skipped: sources.skipped, warnings: [...warnings], batches: mined() };
  return {
    outputDir: config.outputDir,
    ...(await writeDataset(output, content)),
    otherFiles: sources.otherFiles,
    threads: threadCount(config, batches),
    seconds: (performance.now() - startTime) / 1000,
  };
}
