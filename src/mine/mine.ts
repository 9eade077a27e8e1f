import { ownPackage } from "../core/package.js";
import { FORMAT_VERSION, type Manifest } from "../dataset/manifest.js";
import type { Skipped } from "../dataset/metadata.js";
import { OutputFolder } from "../dataset/output-folder.js";
import { PARSER_FAILED, TOO_SLOW } from "../parsers/parser.js";
import { languagesFor, prepareParser } from "../parsers/registry.js";
import { planBatches } from "./batches.js";
import { resolveConfig } from "./config/resolve.js";
import type { Config, ConfigInput } from "./config/types.js";
import { Finalizer } from "./finalizer.js";
import { noSamples, noSources } from "./no-samples.js";
import { mineInOrder, threadCount } from "./pool.js";
import { findSources } from "./sources/find-sources.js";
import { loadSteps } from "./steps.js";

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

  const storages = steps.storages.map((storage) => ({
    ...storage,
    folder: Array.isArray(config.storage) ? storage.step.name : ".",
  }));
  const files = output.begin();
  try {
    const finalizer = new Finalizer(storages, files);
    const { counts } = finalizer;
    finalizer.skipFiles(sources.skipped);
    const totalBytes = batches.reduce((sum, { bytes }) => sum + bytes, 0);
    const progress = { files: 0, totalFiles: sources.files.length, bytes: 0, totalBytes, samples: 0 };
    const parsers: Record<string, { name: string; version: string }> = {};
    options.onProgress?.({ ...progress });
    for await (const [batch, mined] of mineInOrder(batches, config)) {
      options.signal?.throwIfAborted();
      await finalizer.add(batch.language, batch.holdout, mined);
      parsers[batch.language] = { name: config.parser.name, version: mined.parserVersion };
      progress.files += batch.files.length;
      progress.bytes += batch.bytes;
      options.onProgress?.({ ...progress, samples: counts.samples.written });
    }

    const { unit } = steps.label.step;
    if (counts.samples.written === 0) {
      files.close();
      // With no skipped list to keep, the next try should need no --force.
      if (finalizer.examples.length === 0) output.discard();
      throw noSamples(counts, unit, finalizer.examples, output.staging);
    }
    const manifest: Manifest = {
      formatVersion: FORMAT_VERSION,
      versions: { treemill: ownPackage.version, node: process.versions.node, parsers },
      config,
      unit,
      storages: storages.map(({ options: config, folder }) => ({ config, folder })),
      holdouts: finalizer.holdouts,
      counts,
      reproducible: !(TOO_SLOW in counts.files.skipped || PARSER_FAILED in counts.files.skipped),
      warnings: [...warnings],
      checksums: await finalizer.finish(),
    };
    output.commit(manifest);
    return {
      outputDir: config.outputDir,
      manifest,
      firstSkipped: finalizer.examples,
      otherFiles: sources.otherFiles,
      threads: threadCount(config, batches),
      seconds: (performance.now() - startTime) / 1000,
    };
  } finally {
    files.close();
    output.release();
  }
}
