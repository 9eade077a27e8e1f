import { join, sep } from "node:path";
import { TreemillError, UsageError } from "../../core/errors.js";
import { DATASET, type Manifest } from "../../dataset/manifest.js";
import { DamagedSpool, readSpool } from "../../dataset/spool.js";
import { Output } from "../../runtime/output/output.js";
import { ChangedRun, listed } from "../../runtime/output/resume.js";
import type { MineResult } from "../mine.js";
import { usersFiles } from "../plugins.js";
import { attemptRun, type RunOptions } from "../resume/begin-run.js";
import { THEN_AND_NOW } from "../resume/changes.js";
import { extendDigest } from "../resume/fingerprints.js";
import { changedSetup, changedSinceDataset, identityOf, WORK_FOLDER } from "../resume/identity.js";
import { statsWarnings } from "../sample-stats.js";
import { SpooledBatches } from "../spooled-batches.js";
import { loadSteps } from "../steps.js";
import { Warnings } from "../warnings.js";
import { writeDataset, type DatasetContent } from "../write-dataset.js";
import { writeSpooled } from "../write-spooled.js";
import { deleteShards, mergedBefore } from "./delete-shards.js";
import { checkWholeSet, editWarning, findShards, type FinishedShard } from "./find-shards.js";
import { CONTEXT_SPOOL, reopenShard, type ShardContext } from "./shard-files.js";

export interface MergeOptions extends RunOptions {
  /** Removes the shards once the dataset is whole. */
  readonly deleteShards?: boolean;
}

export interface MergeResult extends MineResult {
  readonly shards: number;
}

/**
 * Writes the dataset that one plain run would have. Each path is a shard's folder, or holds some. Throws a UsageError,
 * before anything is written, unless they are one whole set.
 */
export async function merge(
  paths: readonly string[],
  outputDir: string,
  options: MergeOptions = {},
): Promise<MergeResult> {
  const startTime = performance.now();
  const { shards, problems } = findShards(paths);
  const manifest = options.resume && options.deleteShards && mergedBefore(paths, shards, outputDir);
  const result: Merged = manifest
    ? { manifest, firstSkipped: [], wasFinished: true, noun: "source", otherFiles: 0, excluded: 0 }
    : await mergeSet(checkWholeSet(shards, problems), outputDir, options);
  if (options.deleteShards) await deleteShards(shards, outputDir, result);
  return { ...result, outputDir, shards: shards.length, threads: 1, seconds: (performance.now() - startTime) / 1000 };
}

type Merged = Omit<MineResult, "outputDir" | "threads" | "seconds">;

async function mergeSet(shards: readonly FinishedShard[], outputDir: string, options: RunOptions): Promise<Merged> {
  const warning = editWarning(shards);
  if (warning) options.onWarning?.(warning);
  try {
    return await attemptRun(outputDir, options, (own) => mergeInto(shards, outputDir, own));
  } catch (error) {
    const shard =
      error instanceof DamagedSpool && shards.find(({ folder }) => error.file.startsWith(join(folder, sep)));
    if (!shard) throw error;
    try {
      reopenShard(shard.folder);
    } catch {
      // Shards may be read-only.
    }
    throw new TreemillError(
      `Shard ${shard.index}/${shard.count} (${shard.folder}) is damaged. Copy it again, or mine it again with --resume. Then merge with --resume.`,
      { cause: error },
    );
  }
}

async function mergeInto(shards: readonly FinishedShard[], outputDir: string, options: RunOptions): Promise<Merged> {
  const [first] = shards;
  const [context] = [...readSpool<ShardContext>(join(first.folder, CONTEXT_SPOOL))];
  const { noun, otherFiles, excluded } = context;
  const config = { ...context.config, outputDir };
  const inputs = [...shards.map(({ folder }) => folder), ...usersFiles(config)];
  const output = Output.folder(outputDir, DATASET, { ...options, inputs });
  const steps = await loadSteps(config);
  const identity = identityOf(config, first.identity.listing);
  const changes = changedSetup(first.identity, identity, THEN_AND_NOW);
  if (changes.length > 0) throw new UsageError(`The shards were mined with another program:\n${listed(changes)}`);

  const parts = shards.map(({ folder, summary }) => ({ folder: join(folder, WORK_FOLDER), bytes: summary.bytes }));
  const batches = new SpooledBatches(parts, first.summary.plan.batches);
  let content = "";
  for (const fingerprints of batches.read("fingerprints")) content = extendDigest(content, fingerprints);
  const warnings = new Warnings(options.onWarning);
  context.warnings.forEach(warnings.warn);
  const skipped = [...context.skipped[0]];

  const fill: DatasetContent["fill"] = async (finalizer) => {
    const split = await writeSpooled(finalizer, batches, config, { ...options, onWarning: warnings.warn });
    for (const late of context.skipped[1]) skipped.push(late);
    statsWarnings(finalizer.totals.stats, noun === "row").forEach(warnings.warn);
    return split;
  };
  const run = {
    // A shard that is mined again may have other samples, where a file timed out.
    identity: { ...identity, shards: [content, ...shards.map(({ summary }) => summary.mined.samples)].join(" ") },
    checkFinished(manifest: Manifest): void {
      const differences = changedSinceDataset(manifest, identity);
      if (manifest.input?.listing !== identity.listing || manifest.input.content !== content)
        differences.push("the shards are of another input");
      if (differences.length > 0) throw new ChangedRun(outputDir, differences);
    },
  };
  const written = await writeDataset(output, { config, steps, skipped, warnings, noun, fill, run }, options);
  return { ...written, noun, otherFiles, excluded };
}
