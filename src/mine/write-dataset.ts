import { ownPackage } from "../core/package.js";
import { FORMAT_VERSION, type Manifest } from "../dataset/manifest.js";
import type { Skipped } from "../dataset/metadata.js";
import type { OutputFolder } from "../dataset/output-folder.js";
import { UNSTEADY_REASONS } from "../parsers/parser.js";
import type { MinedBatch } from "./batch-miner.js";
import type { Batch } from "./batches.js";
import type { Config } from "./config/types.js";
import { Finalizer } from "./finalizer.js";
import { noSamples } from "./no-samples.js";
import type { Steps } from "./steps.js";

export interface DatasetContent {
  readonly config: Config;
  readonly steps: Steps;
  /** The files that were in no batch. */
  readonly skipped: readonly Skipped[];
  readonly warnings: readonly string[];
  readonly batches: AsyncIterable<[Batch, MinedBatch]>;
}

/** Writes the batches and their manifest, or throws and leaves the folder's old dataset as it was. */
export async function writeDataset(
  output: OutputFolder,
  { config, steps, skipped, warnings, batches }: DatasetContent,
): Promise<{ manifest: Manifest; firstSkipped: readonly Skipped[] }> {
  const storages = steps.storages.map((storage) => ({
    ...storage,
    folder: Array.isArray(config.storage) ? storage.step.name : ".",
  }));
  const files = output.begin();
  try {
    const finalizer = new Finalizer(storages, files);
    const { counts } = finalizer;
    finalizer.skipFiles(skipped);
    const parsers: Record<string, { name: string; version: string }> = {};
    for await (const [batch, mined] of batches) {
      await finalizer.add(batch.language, batch.holdout, mined);
      parsers[batch.language] = { name: config.parser.name, version: mined.parserVersion };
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
      reproducible: !UNSTEADY_REASONS.some((reason) => reason in counts.files.skipped),
      warnings,
      checksums: await finalizer.finish(),
    };
    output.commit(manifest);
    return { manifest, firstSkipped: finalizer.examples };
  } finally {
    files.close();
    output.release();
  }
}
