import { join } from "node:path";
import { messageOf, UsageError } from "../core/errors.js";
import { ownPackage } from "../core/package.js";
import { cardsOf } from "../dataset/card/card.js";
import { Journal } from "../dataset/journal.js";
import {
  cardDigest,
  FORMAT_VERSION,
  MINING_REVISION,
  readManifest,
  type Manifest,
  type SplitCounts,
} from "../dataset/manifest.js";
import type { Skipped } from "../dataset/metadata.js";
import { openDataset } from "../dataset/open-dataset.js";
import { StagedFiles } from "../dataset/staged-files.js";
import { UNSTEADY_REASONS } from "../parsers/parser.js";
import { FileInTheWay, type Output } from "../runtime/output/output.js";
import { DamagedRun } from "../runtime/output/resume.js";
import { jsonText, readJson } from "../runtime/output/whole-file.js";
import type { Config } from "./settings/types.js";
import { Finalizer } from "./finalizer.js";
import { noSamples } from "./no-samples.js";
import { holdsThisRun, recordRun, restoreRun, type RunDescription, type RunOptions } from "./resume/begin-run.js";
import { WORK_FOLDER } from "./resume/identity.js";
import type { SourceNoun } from "../inputs/source.js";
import type { Steps } from "./steps.js";

export interface DatasetContent {
  readonly config: Config;
  readonly steps: Steps;
  /** The files that were skipped outside any batch. This list and the warnings may grow until `fill` has ended. */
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
  /** From skipped.jsonl: the first few things that were lost, and the first few files that were partly parsed. */
  readonly firstSkipped: readonly Skipped[];
  /** `resume` found nothing left to do. */
  readonly wasFinished: boolean;
}

/** Writes the batches and their manifest, or throws and leaves the folder's old dataset as it was. */
export function writeDataset(output: Output, content: DatasetContent, options: RunOptions = {}): Promise<Written> {
  const { run } = content;
  return output.hold(async () => {
    const goesOn = Boolean(options.resume && run && holdsThisRun(output.unfinished, output.path, run));
    // The manifest is staged last, so only the move is left.
    if (goesOn && readJson(join(output.unfinished, output.marker))) {
      await output.publish();
      return keepFinished(output, content);
    }
    if (!goesOn) {
      output.clearUnfinished();
      if (options.resume && output.hasResult) return keepFinished(output, content);
      if (run) recordRun(output.unfinished, run);
    }
    const written = await stage(output, content, goesOn, options);
    await output.stage(output.marker, jsonText(written.manifest));
    await output.publish();
    return written;
  });
}

async function withCards(output: Output, manifest: Manifest): Promise<Manifest> {
  const cards: Record<string, string> = {};
  for (const [path, card] of cardsOf(manifest)) {
    await output.stage(path, card);
    cards[path] = cardDigest(card);
  }
  return { ...manifest, cards };
}

async function keepFinished(output: Output, { run }: DatasetContent): Promise<Written> {
  const manifest = readManifest(output.path);
  await run?.checkFinished(manifest);
  try {
    openDataset(output.path);
  } catch (error) {
    throw new DamagedRun(messageOf(error), { cause: error });
  }
  return { manifest, firstSkipped: [], wasFinished: true };
}

async function stage(output: Output, content: DatasetContent, goesOn: boolean, options: RunOptions): Promise<Written> {
  const { config, steps, skipped, noun, fill, run } = content;
  const storages = steps.storages.map((storage) => ({
    ...storage,
    folder: Array.isArray(config.storage) ? storage.step.name : ".",
  }));
  const files = new StagedFiles(output, config.gzip);
  const checkpointSeconds = run ? options.checkpointSeconds : Infinity;
  const journal = new Journal(join(output.unfinished, WORK_FOLDER), {
    files,
    checkpointSeconds,
    signal: options.signal,
    checkHeld: () => output.checkHeld(),
  });
  const finalizer = new Finalizer(storages, files, journal, { carry: config.carry });
  // Where the config is at fault, nothing is left behind, so that the corrected one needs no --force.
  let isWorthless = false;
  try {
    if (goesOn) await restoreRun(journal, options);
    finalizer.skipFiles(skipped);
    const split = await fill(finalizer).catch((error: unknown) => {
      isWorthless = error instanceof UsageError && !(error instanceof FileInTheWay) && !goesOn;
      throw error;
    });
    finalizer.skipFiles(skipped);

    const { counts, stats, parsers, holdouts, examples, digest } = finalizer.totals;
    const { unit } = steps.label.step;
    if (counts.samples.written === 0) {
      // A list of skipped files is worth keeping.
      isWorthless = examples.length === 0;
      throw noSamples(counts, unit, noun, examples, output.unfinished);
    }
    options.onStage?.("finishing", 0);
    const manifest: Manifest = {
      formatVersion: FORMAT_VERSION,
      versions: { treemill: ownPackage.version, node: process.versions.node, mining: MINING_REVISION, parsers },
      config: { ...config, slurm: undefined },
      unit: unit === "row" ? (2 * stats.functions > stats.samples ? "function" : "file") : unit,
      storages: storages.map(({ options: config, folder }) => ({ config, folder })),
      holdouts,
      counts,
      quality: { samples: stats.samples, withSyntaxError: stats.withErrors, withLabelInTokens: stats.copyable },
      labels: finalizer.classes.counts(),
      split,
      input: run && { listing: run.identity.listing, content: digest, usersFiles: run.identity.usersFiles },
      reproducible: !UNSTEADY_REASONS.some((reason) => reason in counts.files.skipped),
      warnings: [...content.warnings],
      checksums: await finalizer.finish(),
    };
    return { manifest: await withCards(output, manifest), firstSkipped: examples, wasFinished: false };
  } finally {
    files.close();
    journal.close();
    if (isWorthless) output.clearUnfinished();
  }
}
