import { posix } from "node:path";
import { addTally, count } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";
import { emptyCounts, type Counts, type Manifest } from "../dataset/manifest.js";
import { METADATA_FILE, SKIPPED_FILE, type Skipped } from "../dataset/metadata.js";
import type { Holdout } from "../dataset/sample.js";
import type { StagedFiles } from "../dataset/staged-files.js";
import type { Storage, Writer } from "../dataset/storage.js";
import type { Encoded, MinedBatch } from "./batch-ledger.js";
import { ClassTally } from "./class-tally.js";
import { stepFailure, type Configured } from "./steps.js";
import { noTraits } from "./traits.js";

export interface PlacedStorage extends Configured<Storage> {
  /** Relative to the dataset. */
  readonly folder: string;
}

const EXAMPLES_KEPT = 3;

/** The one step that sees the whole corpus. It takes mined batches in order, and writes, numbers and counts. */
export class Finalizer {
  readonly counts = emptyCounts();
  readonly holdouts: Record<string, Partial<Record<Holdout, number>>> = {};
  readonly classes = new ClassTally();
  /** By language. */
  readonly parsers: Record<string, MinedBatch["parser"]> = {};
  readonly traits = noTraits();
  /** The first few things that were skipped. */
  readonly examples: Skipped[] = [];
  /** By language, one for each storage. */
  private readonly writers = new Map<string, Writer<unknown>[]>();

  constructor(
    private readonly storages: readonly PlacedStorage[],
    readonly files: StagedFiles,
  ) {}

  /** For files that never reach a worker. */
  skipFiles(skipped: readonly Skipped[]): void {
    this.counts.files.found += skipped.length;
    for (const { reason } of skipped) count(this.counts.files.skipped, reason);
    this.list(skipped);
  }

  /** Once for each batch. Each of its samples must then be written or dropped. */
  account(language: string, { skipped, counts, classes, traits, parser }: MinedBatch): void {
    if (skipped.length > 0) this.list(skipped);
    addCounts(this.counts, counts);
    this.classes.add(classes);
    addTally(this.traits, traits);
    this.parsers[language] = parser;
  }

  async write(language: string, holdout: Holdout, { chunks, metadata }: Encoded): Promise<void> {
    const writers = this.writersFor(language);
    for (const [at, { folder }] of this.storages.entries()) {
      this.files.append(posix.join(folder, language, holdout, METADATA_FILE), metadata);
      await this.blaming(at, `${language}/${holdout}`, () => writers[at].write(chunks[at], holdout));
    }
    count((this.holdouts[language] ??= {}), holdout, chunks[0].ends.length);
  }

  drop(reason: string, label: () => string): void {
    this.counts.samples.written--;
    count(this.counts.samples.dropped, reason);
    if (this.classes.isKept) this.classes.lose(label(), reason);
  }

  async finish(): Promise<Manifest["checksums"]> {
    for (const [language, writers] of this.writers) {
      for (const [at, writer] of writers.entries()) await this.blaming(at, language, () => writer.finish?.());
    }
    return this.files.close();
  }

  private async blaming(storage: number, part: string, work: () => void | Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      throw error instanceof TreemillError ? error : stepFailure(this.storages[storage].step, part, error);
    }
  }

  private writersFor(language: string): Writer<unknown>[] {
    const writers =
      this.writers.get(language) ??
      this.storages.map(({ step, options, folder }) =>
        step.writer(options, this.files.under(posix.join(folder, language))),
      );
    this.writers.set(language, writers);
    return writers;
  }

  private list(skipped: readonly Skipped[]): void {
    this.files.append(SKIPPED_FILE, skipped.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
    this.examples.push(...skipped.slice(0, EXAMPLES_KEPT - this.examples.length));
  }
}

function addCounts({ files, samples }: Counts, part: Counts): void {
  files.found += part.files.found;
  files.parsed += part.files.parsed;
  files.partlyParsed += part.files.partlyParsed;
  addTally(files.skipped, part.files.skipped);
  samples.found += part.samples.found;
  samples.written += part.samples.written;
  addTally(samples.dropped, part.samples.dropped);
  addTally(samples.skipped, part.samples.skipped);
}
