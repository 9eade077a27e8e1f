import { TreemillError } from "../core/errors.js";
import { ownPackage } from "../core/package.js";
import { FORMAT_VERSION, type Manifest } from "../dataset/manifest.js";
import type { Skipped } from "../dataset/metadata.js";
import { OutputFolder } from "../dataset/output-folder.js";
import { languages as allLanguages } from "../languages/registry.js";
import { TOO_SLOW } from "../parsers/parser.js";
import { findParser } from "../parsers/registry.js";
import { planBatches } from "./batches.js";
import { resolveConfig } from "./config/resolve.js";
import type { Config, ConfigInput, Settings } from "./config/types.js";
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

  const languages = allLanguages.filter(({ name }) => config.parser.languages?.includes(name) ?? true);
  const sources = findSources(config.input, languages, config.limits.maxFileBytes);
  if (sources.files.length + sources.skipped.length === 0) throw noSources(config.input, languages, sources.otherFiles);
  const batches = planBatches(sources.files);
  const { parsers, notices } = checkParsers(config, new Set(batches.map(({ language }) => language)));
  const warnings = [...notices, ...sources.warnings];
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
    options.onProgress?.({ ...progress });
    for await (const [batch, mined] of mineInOrder(batches, config)) {
      options.signal?.throwIfAborted();
      await finalizer.add(batch.language, batch.holdout, mined);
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
      reproducible: !(TOO_SLOW in counts.files.skipped),
      warnings,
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
  }
}

/** Stops the run, before the old dataset is touched, unless each language's parser is ready. */
function checkParsers(
  settings: Settings,
  languages: Iterable<string>,
): { parsers: Manifest["versions"]["parsers"]; notices: string[] } {
  const parsers: Record<string, { name: string; version: string }> = {};
  const notices = new Set<string>();
  for (const language of languages) {
    const parser = findParser(settings.parser.name, language);
    const { ready, version, notice } = parser.status(language, settings.parser);
    if (!ready) throw new TreemillError(notice ?? `${parser.name} is not ready for ${language}.`);
    if (notice) notices.add(notice);
    parsers[language] = { name: parser.name, version };
  }
  return { parsers, notices: [...notices] };
}
