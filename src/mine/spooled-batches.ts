// Batches that wait on disk for the last one: in a run's own folder, or dealt out in turn among shards.
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { Journal } from "../dataset/journal.js";
import { SpoolReader, type Spool } from "../dataset/spool.js";
import type { MinedBatch } from "./batch-collector.js";
import type { SourceBatch } from "./batches.js";
import type { Fingerprints } from "./resume/fingerprints.js";
import type { IndexedBatch } from "./split/corpus-index.js";
import type { SampleIndex } from "./split/sample-index.js";

export type SpooledBatch = Omit<MinedBatch, "sampleIndex"> & Pick<SourceBatch, "language" | "holdout">;

/** Each has a value for each batch, or for each of its parts; the indexes only where copies are dropped or a split is made. */
export interface Spools {
  readonly batches: SpooledBatch;
  readonly indexes: { readonly batch: IndexedBatch; readonly sampleIndex: SampleIndex };
  readonly fingerprints: Fingerprints;
}

export const SPOOLS = ["batches", "indexes", "fingerprints"] as const;

const BATCHES_AHEAD = 4;

export interface SpoolFolder {
  readonly folder: string;
  readonly bytes: Readonly<Record<keyof Spools, number>>;
}

export function spoolOf<Name extends keyof Spools>(journal: Journal, name: Name): Spool<Spools[Name]> {
  return journal.workFile(name);
}

export async function spoolAll(
  journal: Journal,
  batches: AsyncIterable<[SourceBatch, MinedBatch]>,
): Promise<SpoolFolder> {
  for await (const [{ language, holdout, files }, { sampleIndex, ...mined }] of batches) {
    spoolOf(journal, "batches").append({ ...mined, language, holdout }, mined.continues);
    if (!sampleIndex) continue;
    const sources = files.map(({ path, project, row }) => ({
      path,
      project,
      row: row && { id: row.id, label: row.label },
    }));
    spoolOf(journal, "indexes").append({ batch: { language, holdout, files: sources }, sampleIndex });
  }
  await journal.save();
  const sizes = SPOOLS.map((name) => [name, spoolOf(journal, name).bytes]);
  return { folder: journal.folder, bytes: Object.fromEntries(sizes) as SpoolFolder["bytes"] };
}

/** A writer may keep a dictionary, though not the bytes. */
function withOwnDictionaries(batch: SpooledBatch): SpooledBatch {
  const chunks = batch.chunks.map((own) => ({ ...own, dictionary: deserialize(serialize(own.dictionary)) as unknown }));
  return { ...batch, chunks };
}

export class SpooledBatches {
  constructor(
    private readonly parts: readonly SpoolFolder[],
    readonly count: number,
  ) {}

  *read<Name extends keyof Spools>(name: Name): Generator<Spools[Name], void> {
    for (const reader of this.readers(name, () => true)) {
      try {
        yield reader.read();
      } finally {
        reader.close();
      }
    }
  }

  /**
   * Those that `isWanted` takes, by their number from 0. The next few are read while one is written. A batch's memory is
   * used again once the next is asked for, since fresh memory for each costs a merge a quarter of its time.
   */
  async *readAhead(isWanted: (at: number) => boolean): AsyncGenerator<SpooledBatch, void> {
    const coming: Promise<SpooledBatch>[] = [];
    const spare: Buffer[] = [];
    const inUse: Buffer[] = [];
    const room = (length: number): Buffer => {
      // All but those still to be yielded are free again.
      spare.push(...inUse.splice(0, inUse.length - coming.length));
      const latest = spare.pop();
      const memory = latest && latest.length >= length ? latest : Buffer.allocUnsafeSlow(length);
      inUse.push(memory);
      return memory.subarray(0, length);
    };
    for (const reader of this.readers("batches", isWanted)) {
      const batch = reader
        .readAsync(room)
        .then(withOwnDictionaries)
        .finally(() => reader.close());
      // Its failure is thrown when its turn comes.
      batch.catch(() => undefined);
      coming.push(batch);
      // The parts of a batch are large, so none is read ahead of them.
      while (coming.length > (reader.continues ? 0 : BATCHES_AHEAD)) yield coming.shift() as Promise<SpooledBatch>;
    }
    yield* coming;
  }

  /** One for each record, since there may be more shards than a process may have files open. Each must move past its own. */
  private *readers<Name extends keyof Spools>(
    name: Name,
    isWanted: (at: number) => boolean,
  ): Generator<SpoolReader<Spools[Name]>, void> {
    const positions = this.parts.map(() => 0);
    for (let at = 0; at < this.count;) {
      const part = at % positions.length;
      const { folder, bytes } = this.parts[part];
      const reader = new SpoolReader<Spools[Name]>(join(folder, name), positions[part], bytes[name]);
      if (isWanted(at)) yield reader;
      else {
        try {
          reader.skip();
        } finally {
          reader.close();
        }
      }
      positions[part] = reader.position;
      if (!reader.continues) at++;
    }
  }
}
