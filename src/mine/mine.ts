import type { Manifest, SplitCounts } from "../dataset/manifest.js";
import type { Skipped } from "../dataset/metadata.js";
import { OutputFolder } from "../dataset/output-folder.js";
import { prepareParser } from "../parsers/registry.js";
import { writeInTwoPhases } from "./allot/two-phases.js";
import type { MinedBatch } from "./batch-ledger.js";
import { estimateBatches, planBatches, weightOf, type Batch } from "./batches.js";
import { resolveConfig } from "./config/resolve.js";
import type { Config, ConfigInput } from "./config/types.js";
import { openInputs, readingOptions } from "./open-inputs.js";
import { languagesFor, parserFor, standInWarning } from "./parser-choice.js";
import { mineInOrder, threadCount } from "./pool.js";
import type { SourceNoun } from "./sources/source.js";
import { loadSteps } from "./steps.js";
import { traitWarnings } from "./traits.js";
import { writeDataset, type DatasetContent } from "./write-dataset.js";

export interface Progress {
  /** With the rows of tables. */
  readonly files: number;
  /** Without them, since they are not known before they are read. */
  readonly totalFiles: number;
  readonly tables: number;
  /** Of source, or of a table's file. */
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
  /** What `manifest.counts.files` counts. */
  readonly noun: SourceNoun;
  /** Files and rows in the input that are in no language being mined. */
  readonly otherFiles: number;
  /** Files, and folders as one each, that `include` or `exclude` left out, or that are such as `.git`. */
  readonly excluded: number;
  readonly threads: number;
  readonly seconds: number;
}

/** Mines a dataset. Throws a UsageError before anything is written, or a TreemillError if the run fails. */
export async function mine(input: ConfigInput | Config, options: MineOptions = {}): Promise<MineResult> {
  const startTime = performance.now();
  const config = await resolveConfig(input);
  const steps = await loadSteps(config);
  const output = new OutputFolder(config.outputDir, options.force ?? false);

  const inputs = await openInputs(config.input, readingOptions(config, steps, languagesFor(config)), config, steps);
  const { leftovers, noun } = inputs;
  const warnings = new Set<string>();
  const warn = (warning: string): void => {
    if (!warnings.has(warning)) options.onWarning?.(warning);
    warnings.add(warning);
  };
  leftovers.warnings.forEach(warn);
  const prepared = new Set<string>();
  async function prepare(language: string): Promise<void> {
    if (prepared.has(language)) return;
    prepared.add(language);
    const [parser, standIn] = [parserFor(config, language), standInWarning(config, language)];
    if (standIn) warn(standIn);
    await prepareParser(parser.name, language, parser, { onNotice: options.onNotice, onWarning: warn });
  }
  // Before the output folder is touched. A table's languages show only as it is read.
  for (const language of new Set(inputs.listed.map((source) => source.language))) await prepare(language);
  async function* batches(): AsyncGenerator<Batch> {
    for await (const batch of planBatches(inputs)) {
      await prepare(batch.language);
      yield batch;
    }
  }

  const threads = threadCount(config, estimateBatches(inputs));
  const totals = { totalFiles: inputs.listed.length, tables: inputs.tables, totalBytes: inputs.bytes };
  const progress = { files: 0, bytes: 0, samples: 0, ...totals };
  async function* mined(): AsyncGenerator<[Batch, MinedBatch]> {
    options.onProgress?.({ ...progress });
    for await (const [batch, result] of mineInOrder(batches(), config, { threads })) {
      options.signal?.throwIfAborted();
      yield [batch, result];
      progress.files += batch.files.length;
      progress.bytes += weightOf(batch);
      progress.samples += result.counts.samples.written;
      options.onProgress?.({ ...progress });
    }
  }
  const fill: DatasetContent["fill"] = async (finalizer) => {
    let split: SplitCounts | undefined;
    if (config.deduplicate || config.split) {
      split = await writeInTwoPhases(finalizer, mined(), { settings: config, warn, signal: options.signal });
    } else {
      for await (const [{ language, holdout }, result] of mined()) {
        finalizer.account(language, result);
        await finalizer.write(language, holdout, result);
      }
    }
    traitWarnings(finalizer.traits, noun === "row").forEach(warn);
    return split;
  };
  return {
    outputDir: config.outputDir,
    ...(await writeDataset(output, { config, steps, skipped: leftovers.skipped, warnings, noun, fill })),
    noun,
    otherFiles: leftovers.otherFiles,
    excluded: leftovers.excluded,
    threads,
    seconds: (performance.now() - startTime) / 1000,
  };
}
