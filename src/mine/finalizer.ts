import { posix } from "node:path";
import { addCounter, count } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";
import type { Journal, Resumable } from "../dataset/journal.js";
import { emptyCounts, type Counts, type Manifest } from "../dataset/manifest.js";
import { METADATA_FILE, PARTLY_PARSED, SKIPPED_FILE, type Skipped } from "../dataset/metadata.js";
import type { Holdout } from "../dataset/sample.js";
import type { StagedFiles } from "../dataset/staged-files.js";
import type { StorageOutput } from "../dataset/storage-output.js";
import type { Storage, Writer, WriterContext } from "../dataset/storage.js";
import { isLeftOut } from "../inputs/left-out/kinds.js";
import type { Encoded, MinedBatch } from "./batch-collector.js";
import { ClassCounter, type CountsByClass } from "./class-counter.js";
import { extendDigest } from "./resume/fingerprints.js";
import { emptyStats, type SampleStats } from "./sample-stats.js";
import { stepFailure, type Configured } from "./steps.js";

export interface PlacedStorage extends Configured<Storage> {
  /** Relative to the dataset. */
  readonly folder: string;
}

const EXAMPLES_KEPT = 3;

interface Totals {
  readonly counts: Counts;
  readonly holdouts: Record<string, Partial<Record<Holdout, number>>>;
  /** By language. */
  readonly parsers: Record<string, MinedBatch["parser"]>;
  readonly stats: SampleStats;
  /** The first few things that were lost, and the first few files that were partly parsed. */
  readonly examples: Skipped[];
  /** The running digest of the sources' content. */
  digest: string;
  leftoversListed: number;
  writersFinished: number;
}

interface Saved {
  readonly totals: Totals;
  readonly classes: CountsByClass;
  readonly writers: readonly (readonly [language: string, saved: readonly unknown[]])[];
}

/** The one step that sees the whole corpus. It takes mined batches in order, and writes, numbers and counts. */
export class Finalizer implements Resumable<Saved> {
  totals: Totals = {
    counts: emptyCounts(),
    holdouts: {},
    parsers: {},
    stats: emptyStats(),
    examples: [],
    digest: "",
    leftoversListed: 0,
    writersFinished: 0,
  };
  readonly classes = new ClassCounter();
  /** By language, one for each storage. */
  private readonly writers = new Map<string, Writer<unknown>[]>();

  constructor(
    private readonly storages: readonly PlacedStorage[],
    readonly files: StagedFiles,
    readonly journal: Journal,
    private readonly context: WriterContext,
  ) {
    journal.track("finalizer", this);
  }

  /** Whether every writer can go on from a checkpoint. */
  get resumes(): boolean {
    return this.storages.every(({ step }) => step.resumes);
  }

  save(): Saved {
    const writers = Array.from(this.writers, ([language, own]) => [language, own.map((one) => one.save?.())] as const);
    return { totals: this.totals, classes: this.classes.outcomes, writers };
  }

  async restore({ totals, classes, writers }: Saved): Promise<void> {
    this.totals = totals;
    this.classes.outcomes = classes;
    for (const [language, saved] of writers) {
      for (const [at, writer] of this.writersFor(language).entries())
        await this.inStorage(at, language, () => writer.restore?.(saved[at]));
    }
  }

  /** Lists the files that never reach a worker. `leftovers` grows between calls, and only its new items are listed. */
  skipFiles(leftovers: readonly Skipped[]): void {
    const { files } = this.totals.counts;
    const skipped = leftovers.slice(this.totals.leftoversListed);
    this.totals.leftoversListed += skipped.length;
    files.found += skipped.length;
    for (const { reason } of skipped) count(files.skipped, reason);
    this.list(skipped);
  }

  /** Counts a batch, or a part of one. Each of its samples must then be written or dropped. */
  account(language: string, { skipped, counts, classes, stats, parser, fingerprints, continues }: MinedBatch): void {
    const { totals } = this;
    if (skipped.length > 0) this.list(skipped);
    addCounts(totals.counts, counts);
    this.classes.add(classes);
    addCounter(totals.stats, stats);
    totals.parsers[language] = parser;
    if (!continues) totals.digest = extendDigest(totals.digest, fingerprints);
  }

  async write(language: string, holdout: Holdout, { chunks, metadata }: Encoded): Promise<void> {
    const writers = this.writersFor(language);
    for (const [at, { folder }] of this.storages.entries()) {
      this.files.append(posix.join(folder, language, holdout, METADATA_FILE), metadata);
      await this.inStorage(at, `${language}/${holdout}`, () => writers[at].write(chunks[at], holdout));
    }
    count((this.totals.holdouts[language] ??= {}), holdout, chunks[0].ends.length);
    await this.files.throttle();
  }

  drop(reason: string, label: () => string): void {
    const { samples } = this.totals.counts;
    samples.written--;
    count(samples.dropped, reason);
    if (this.classes.isKept) this.classes.lose(label(), reason);
  }

  async finish(): Promise<Manifest["checksums"]> {
    const all = [...this.writers].flatMap(([language, own]) => own.map((writer, at) => ({ language, writer, at })));
    for (const { language, writer, at } of all.slice(this.totals.writersFinished)) {
      await this.inStorage(at, language, () => writer.finish?.());
      this.totals.writersFinished++;
      await this.journal.checkpoint();
    }
    return this.files.finish();
  }

  /** Names the storage in any error that its writer throws. */
  private async inStorage(storage: number, part: string, work: () => void | Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      throw error instanceof TreemillError || this.journal.isStoppedBy(error)
        ? error
        : stepFailure(this.storages[storage].step, part, error);
    }
  }

  private writersFor(language: string): Writer<unknown>[] {
    const writers =
      this.writers.get(language) ??
      this.storages.map(({ step, options, folder }) =>
        step.writer(options, outputUnder(posix.join(folder, language), this.files, this.journal), this.context),
      );
    this.writers.set(language, writers);
    return writers;
  }

  private list(skipped: readonly Skipped[]): void {
    this.files.append(SKIPPED_FILE, skipped.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
    const { examples } = this.totals;
    for (const entry of skipped) {
      if (isLeftOut(entry.reason)) continue;
      const alike = examples.filter(({ reason }) => (reason === PARTLY_PARSED) === (entry.reason === PARTLY_PARSED));
      if (alike.length < EXAMPLES_KEPT) examples.push(entry);
    }
  }
}

function addCounts({ files, samples }: Counts, part: Counts): void {
  files.found += part.files.found;
  files.parsed += part.files.parsed;
  files.partlyParsed += part.files.partlyParsed;
  if (part.files.leftOut) addCounter((files.leftOut ??= {}), part.files.leftOut);
  addCounter(files.skipped, part.files.skipped);
  samples.found += part.samples.found;
  samples.written += part.samples.written;
  addCounter(samples.dropped, part.samples.dropped);
  addCounter(samples.skipped, part.samples.skipped);
}

function outputUnder(folder: string, files: StagedFiles, journal: Journal): StorageOutput {
  return {
    append: (path, data) => files.append(posix.join(folder, path), data),
    appendChunk: (path, bytes) => files.appendChunk(posix.join(folder, path), bytes),
    writeNumbered: (pattern, number, data) => files.writeNumbered(posix.join(folder, pattern), number, data),
    scratchPath: () => journal.scratchPath(),
    workFile: (name) => journal.workFile(posix.join("storages", folder, name)),
    checkpoint: () => journal.checkpoint(),
  };
}
