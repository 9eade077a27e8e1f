import { UsageError } from "../core/errors.js";
import { ownPackage } from "../core/package.js";
import { formatVersionFor, type Manifest, type SplitCounts } from "../dataset/manifest.js";
import type { Skipped } from "../dataset/metadata.js";
import type { OutputFolder } from "../dataset/output-folder.js";
import { UNSTEADY_REASONS } from "../parsers/parser.js";
import type { Config } from "./config/types.js";
import { Finalizer } from "./finalizer.js";
import { noSamples } from "./no-samples.js";
import type { SourceNoun } from "./sources/source.js";
import type { Steps } from "./steps.js";

export interface DatasetContent {
  readonly config: Config;
  readonly steps: Steps;
  /** What was in no batch. Both lists may grow until `fill` has ended. */
  readonly skipped: readonly Skipped[];
  readonly warnings: Iterable<string>;
  /** What a source is called. */
  readonly noun: SourceNoun;
  /** Hands every batch to the finalizer. */
  readonly fill: (finalizer: Finalizer) => Promise<SplitCounts | undefined>;
}

/** Writes the batches and their manifest, or throws and leaves the folder's old dataset as it was. */
export async function writeDataset(
  output: OutputFolder,
  { config, steps, skipped, warnings, noun, fill }: DatasetContent,
): Promise<{ manifest: Manifest; firstSkipped: readonly Skipped[] }> {
  const storages = steps.storages.map((storage) => ({
    ...storage,
    folder: Array.isArray(config.storage) ? storage.step.name : ".",
  }));
  const files = output.begin();
  try {
    const finalizer = new Finalizer(storages, files);
    const { counts, traits } = finalizer;
    const known = skipped.length;
    finalizer.skipFiles(skipped);
    const split = await fill(finalizer).catch((error: unknown) => {
      // The config is at fault, and the mended one should need no --force.
      if (error instanceof UsageError) output.discard();
      throw error;
    });
    finalizer.skipFiles(skipped.slice(known));

    const { unit } = steps.label.step;
    if (counts.samples.written === 0) {
      files.close();
      // With no skipped list to keep, the next try should need no --force.
      if (finalizer.examples.length === 0) output.discard();
      throw noSamples(counts, unit, noun, finalizer.examples, output.staging);
    }
    const manifest: Manifest = {
      formatVersion: formatVersionFor(config),
      versions: { treemill: ownPackage.version, node: process.versions.node, parsers: finalizer.parsers },
      config: { ...config, slurm: undefined },
      unit: unit === "row" ? (2 * traits.functions > traits.samples ? "function" : "file") : unit,
      storages: storages.map(({ options: config, folder }) => ({ config, folder })),
      holdouts: finalizer.holdouts,
      counts,
      labels: finalizer.classes.counts(),
      split,
      reproducible: !UNSTEADY_REASONS.some((reason) => reason in counts.files.skipped),
      warnings: [...warnings],
      checksums: await finalizer.finish(),
    };
    output.commit(manifest);
    return { manifest, firstSkipped: finalizer.examples };
  } finally {
    files.close();
    output.release();
  }
}
