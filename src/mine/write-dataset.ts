import { messageOf, UsageError } from "../core/errors.js";
import { ownPackage } from "../core/package.js";
import { formatVersionFor, readManifest, type Manifest, type SplitCounts } from "../dataset/manifest.js";
import type { Skipped } from "../dataset/metadata.js";
import { openDataset } from "../dataset/open-dataset.js";
import type { OutputFolder } from "../dataset/output-folder.js";
import { UNSTEADY_REASONS } from "../parsers/parser.js";
import type { Config } from "./settings/types.js";
import { Finalizer } from "./finalizer.js";
import { noSamples } from "./no-samples.js";
import { holdsThisRun, recordRun, restoreRun, type RunDescription, type RunOptions } from "./resume/begin-run.js";
import { DamagedRun } from "./resume/changes.js";
import type { SourceNoun } from "../inputs/source.js";
import type { Steps } from "./steps.js";

export interface DatasetContent {
  readonly config: Config;
  readonly steps: Steps;
  /** What was in no batch. Both lists may grow until `fill` has ended. */
  readonly skipped: readonly Skipped[];
  readonly warnings: Iterable<string>;
  /** What a source is called. */
  readonly noun: SourceNoun;
  /** Hands the finalizer every batch that its journal does not have. */
  readonly fill: (finalizer: Finalizer) => Promise<SplitCounts | undefined>;
  /** Without it, the run cannot be resumed. */
  readonly run?: RunDescription & {
    /** Throws a ChangedRun if the finished dataset is not what this run would write. */
    readonly checkFinished: (manifest: Manifest) => void | Promise<void>;
  };
}

export interface Written {
  readonly manifest: Manifest;
  /** The first few lines of skipped.jsonl. */
  readonly firstSkipped: readonly Skipped[];
  /** `resume` found nothing left to do. */
  readonly wasFinished: boolean;
}

/** Writes the batches and their manifest, or throws and leaves the folder's old dataset as it was. */
export async function writeDataset(
  output: OutputFolder,
  content: DatasetContent,
  options: RunOptions = {},
): Promise<Written> {
  const { staging } = output;
  const { run } = content;
  await staging.take(options.onNotice);
  try {
    const goesOn = Boolean(options.resume && run && holdsThisRun(staging, run));
    if (goesOn && output.isCommitted) {
      await output.publish();
      return await keepFinished(output, content);
    }
    if (!goesOn && options.resume && output.hasDataset) return await keepFinished(output, content);
    if (!goesOn) await output.clear();
    if (!goesOn && run) recordRun(staging, run);
    const written = await stage(output, content, goesOn, options);
    output.commit(written.manifest);
    await output.publish();
    return written;
  } finally {
    staging.release();
  }
}

async function keepFinished(output: OutputFolder, { run }: DatasetContent): Promise<Written> {
  const manifest = readManifest(output.path);
  await run?.checkFinished(manifest);
  try {
    openDataset(output.path);
  } catch (error) {
    throw new DamagedRun(messageOf(error), { cause: error });
  }
  await output.staging.clear();
  return { manifest, firstSkipped: [], wasFinished: true };
}

async function stage(
  output: OutputFolder,
  content: DatasetContent,
  goesOn: boolean,
  options: RunOptions,
): Promise<Written> {
  const { config, steps, skipped, noun, fill, run } = content;
  const storages = steps.storages.map((storage) => ({
    ...storage,
    folder: Array.isArray(config.storage) ? storage.step.name : ".",
  }));
  const files = output.stage(config.gzip);
  const checkpointSeconds = run ? options.checkpointSeconds : Infinity;
  const journal = output.staging.openJournal({ files, checkpointSeconds, signal: options.signal });
  const finalizer = new Finalizer(storages, files, journal);
  // The config is at fault, and the mended one should need no --force.
  let isWorthless = false;
  try {
    if (goesOn) await restoreRun(journal, options);
    finalizer.skipFiles(skipped);
    const split = await fill(finalizer).catch((error: unknown) => {
      isWorthless = error instanceof UsageError && !goesOn;
      throw error;
    });
    finalizer.skipFiles(skipped);

    const { counts, stats, parsers, holdouts, examples, digest } = finalizer.totals;
    const { unit } = steps.label.step;
    if (counts.samples.written === 0) {
      // Unless there is a skipped list to keep.
      isWorthless = examples.length === 0;
      throw noSamples(counts, unit, noun, examples, output.staging.path);
    }
    options.onStage?.("finishing", 0);
    const manifest: Manifest = {
      formatVersion: formatVersionFor(config),
      versions: { treemill: ownPackage.version, node: process.versions.node, parsers },
      config: { ...config, slurm: undefined },
      unit: unit === "row" ? (2 * stats.functions > stats.samples ? "function" : "file") : unit,
      storages: storages.map(({ options: config, folder }) => ({ config, folder })),
      holdouts,
      counts,
      labels: finalizer.classes.counts(),
      split,
      input: run && { listing: run.identity.listing, content: digest, usersFiles: run.identity.usersFiles },
      reproducible: !UNSTEADY_REASONS.some((reason) => reason in counts.files.skipped),
      warnings: [...content.warnings],
      checksums: await finalizer.finish(),
    };
    return { manifest, firstSkipped: examples, wasFinished: false };
  } finally {
    files.close();
    journal.close();
    if (isWorthless) await output.staging.clear();
  }
}
