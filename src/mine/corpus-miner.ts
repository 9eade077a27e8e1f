import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Journal } from "../dataset/journal.js";
import { MANIFEST_FILE, type Manifest } from "../dataset/manifest.js";
import type { Inputs } from "../inputs/inputs.js";
import { isStreamed } from "../inputs/named-inputs.js";
import { prepareParser } from "../languages/parsers.js";
import { ChangedRun } from "../runtime/output/resume.js";
import type { MinedBatch } from "./batch-collector.js";
import { estimateBatches, planBatches, weightOf, type SourceBatch } from "./batches.js";
import { openInputs } from "./open-inputs.js";
import { parserFor, standInWarning } from "./parser-choice.js";
import { mineInOrder, threadCount } from "./pool.js";
import type { RunDescription, RunOptions } from "./resume/begin-run.js";
import { changedParsers, THEN_AND_NOW } from "./resume/changes.js";
import { extendDigest, changedSources, fingerprintAll } from "./resume/fingerprints.js";
import { changedSinceDataset, identityOf } from "./resume/identity.js";
import { Listing } from "./resume/listing.js";
import type { Config } from "./settings/types.js";
import { WHOLE, type Shard } from "./shards/shard.js";
import { spoolOf } from "./spooled-batches.js";
import type { Steps } from "./steps.js";
import { Warnings } from "./warnings.js";

/** For a shard, the totals are the input's divided by the number of shards. */
export interface Progress {
  /** Files and rows that are done. */
  readonly files: number;
  /** Files only: a table's rows are not known before it is read. */
  readonly totalFiles: number;
  readonly tables: number;
  /** Bytes of source files and of tables' files that are done. */
  readonly bytes: number;
  readonly totalBytes: number;
  readonly samples: number;
}

export interface MinedSoFar {
  batches: number;
  files: number;
  bytes: number;
  samples: number;
  /** By language. */
  readonly parsers: Record<string, MinedBatch["parser"]>;
}

export interface MineOptions extends RunOptions {
  /** Called before the first batch of files, and after each. A resumed run counts from where it was. */
  readonly onProgress?: (progress: Progress) => void;
}

/** The first phase of a run: it has the workers mine the input's batches, or one shard's share of them. */
export class CorpusMiner {
  readonly warnings: Warnings;
  readonly threads: number;
  readonly description: RunDescription;
  mined: MinedSoFar = { batches: 0, files: 0, bytes: 0, samples: 0, parsers: {} };
  /** How many batches the input has given, those of other shards too. */
  planned = 0;
  private readonly planHash = createHash("sha256");
  private readonly prepared = new Set<string>();

  private constructor(
    private readonly config: Config,
    readonly inputs: Inputs,
    private readonly options: MineOptions,
    private readonly shard: Shard | undefined,
  ) {
    this.warnings = new Warnings(options.onWarning);
    this.threads = threadCount(config, Math.ceil(estimateBatches(inputs) / (shard ?? WHOLE).count));
    const listing = new Listing(inputs);
    this.description = { identity: { ...identityOf(config, listing.digest), shard }, listing };
  }

  /** Lists the input and readies its parsers. It does not touch the output folder. */
  static async open(config: Config, steps: Steps, options: MineOptions, shard?: Shard): Promise<CorpusMiner> {
    const inputs = await openInputs(config, steps);
    const mining = new CorpusMiner(config, inputs, options, shard);
    inputs.leftovers.warnings.forEach(mining.warnings.warn);
    // A table's languages show only as it is read.
    for (const language of new Set(inputs.listed.map((source) => source.language))) await mining.prepare(language);
    return mining;
  }

  /** Stands for the content of tables and archives, which the listing cannot tell. Valid after `batches`. */
  get planDigest(): string {
    return this.planHash.copy().digest("hex");
  }

  get progress(): Progress {
    const { inputs, shard = WHOLE } = this;
    const { files, bytes, samples } = this.mined;
    const { tables } = inputs;
    const share = Math.ceil(inputs.listed.length / shard.count);
    const totalFiles = tables > 0 ? share : Math.max(share, files);
    const totalBytes = Math.max(Math.ceil(inputs.bytes / shard.count), bytes);
    return { files, bytes, samples, tables, totalFiles, totalBytes };
  }

  /** Those that the journal does not have, in order. Each counts as done when the next is asked for. */
  async *batches(journal: Journal, folder: string): AsyncGenerator<[SourceBatch, MinedBatch]> {
    const mined = (this.mined = journal.remember("mined", this.mined));
    const plan = this.plan();
    try {
      await this.passOverMined(plan, journal, folder);
      this.options.onProgress?.(this.progress);
      for await (const [batch, result] of mineInOrder(plan, this.config, { threads: this.threads })) {
        const changes = changedParsers(mined.parsers, { [batch.language]: result.parser }, THEN_AND_NOW);
        if (changes.length > 0) throw new ChangedRun(folder, changes);
        yield [batch, result];
        mined.samples += result.counts.samples.written;
        if (result.continues) continue;
        spoolOf(journal, "fingerprints").append(result.fingerprints);
        mined.parsers[batch.language] = result.parser;
        mined.batches++;
        mined.files += batch.files.length;
        mined.bytes += weightOf(batch);
        this.options.onProgress?.(this.progress);
        await journal.checkpoint();
      }
    } finally {
      await plan.return(undefined);
    }
  }

  /** Reads the input, and throws a ChangedRun if the dataset was mined from another, or under another config. */
  async checkFinished(manifest: Manifest): Promise<void> {
    const { outputDir } = this.config;
    const { identity } = this.description;
    const setup = changedSinceDataset(manifest, identity);
    if (setup.length > 0) throw new ChangedRun(outputDir, setup);
    const { input } = manifest;
    if (input?.listing === identity.listing) {
      let digest = "";
      for await (const { files } of this.plan()) {
        digest = extendDigest(digest, fingerprintAll(files));
        await this.pause();
      }
      if (digest === input.content) return;
    }
    const finishedAt = statSync(join(outputDir, MANIFEST_FILE)).mtimeMs;
    const { named, listed } = this.inputs;
    const onDisk = [
      ...listed.filter(({ path }) => !path.includes("!")),
      ...named.filter(isStreamed).map(({ path, name }) => ({ file: path, path: name })),
    ];
    const newer = onDisk.filter(({ file }) => statSync(file).mtimeMs > finishedAt);
    const changes = newer.map(({ path }) => `${path} is newer than the dataset`);
    throw new ChangedRun(outputDir, changes.length > 0 ? changes : ["the input has other files or content now"]);
  }

  private async passOverMined(plan: AsyncGenerator<SourceBatch>, journal: Journal, folder: string): Promise<void> {
    const changes: string[] = [];
    for (const fingerprints of spoolOf(journal, "fingerprints").read()) {
      const next = await plan.next();
      if (next.done) throw new ChangedRun(folder, [...changes, "the input ends sooner than it did"]);
      for (const { path } of changedSources(next.value.files, fingerprints))
        changes.push(`${path} has other content now`);
      await this.pause();
    }
    if (changes.length > 0) throw new ChangedRun(folder, changes);
  }

  private async *plan(): AsyncGenerator<SourceBatch> {
    const { index, count } = this.shard ?? WHOLE;
    for await (const batch of planBatches(this.inputs)) {
      const { language, holdout, files, bytes } = batch;
      this.planHash.update(JSON.stringify([language, holdout, files[0].path, files.length, bytes]));
      // Every shard has read these anyway.
      if (count > 1) this.planHash.update(fingerprintAll(files.filter(({ content }) => content)).digests);
      await this.prepare(language);
      if (this.planned++ % count === index) yield batch;
    }
  }

  private async prepare(language: string): Promise<void> {
    if (this.prepared.has(language)) return;
    this.prepared.add(language);
    const { warn } = this.warnings;
    const [parser, standIn] = [parserFor(this.config, language), standInWarning(this.config, language)];
    if (standIn) warn(standIn);
    await prepareParser(parser.name, language, parser, { onNotice: this.options.onNotice, onWarning: warn });
  }

  /** Lets a signal in. */
  private async pause(): Promise<void> {
    await setImmediate();
    this.options.signal?.throwIfAborted();
  }
}
