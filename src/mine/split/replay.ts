// The second phase of a run that needed the whole corpus: the spooled batches go to the finalizer, a holdout at a time.
import { NEWLINE } from "../../core/bytes.js";
import { COPIES_FILE, type Metadata } from "../../dataset/metadata.js";
import { holdouts } from "../../dataset/sample.js";
import type { Chunk } from "../../dataset/storage.js";
import { KEPT } from "../../similarity/copy-finder.js";
import type { MinedBatch } from "../batch-collector.js";
import type { Finalizer } from "../finalizer.js";
import type { Assignment } from "./assignment.js";
import { reasonOf } from "./destinations.js";

export interface ReplayOptions {
  /** Yields the batches that are wanted, by their number, each whole or in parts. */
  readonly read: (isWanted: (at: number) => boolean) => Iterable<MinedBatch> | AsyncIterable<MinedBatch>;
  /** The language of each batch. */
  readonly languages: readonly string[];
  readonly assignment: Assignment;
  /** The ids of the samples that have a destination, batch by batch. */
  readonly ids: () => Iterable<readonly string[]>;
  /** For a study, which keeps only some samples: their places in each batch, and the reason for dropping the others. */
  readonly only?: { readonly places: readonly Int32Array[]; readonly reason: string };
  /** Called after each batch, with the share that is done. */
  readonly onProgress?: (share: number) => void;
}

const LINES_AT_ONCE = 4096;

export async function replay(
  finalizer: Finalizer,
  { read, languages, assignment, ids, only, onProgress }: ReplayOptions,
): Promise<void> {
  const { destinations } = assignment;
  const batches = [...destinations.keys()];
  const present = holdouts.map((_, holdout) => batches.filter((at) => destinations[at].includes(holdout)));
  // There is one pass for each holdout. The first also adds up the counts, so it reads every batch.
  const firstPresent = present.findIndex((own) => own.length > 0);
  const first = Math.max(firstPresent, 0);
  const passes = present.with(first, batches);
  const total = passes.reduce((sum, { length }) => sum + length, 0);
  const state = finalizer.journal.remember("replay", { done: 0, areCopiesListed: false });
  let before = 0;
  for (const [holdout, whole] of passes.entries()) {
    const pass = whole.slice(state.done - before);
    before += whole.length;
    if (pass.length === 0) continue;
    const wanted = new Set(pass);
    let next = 0;
    // How many samples the earlier parts of this batch had.
    let offset = 0;
    for await (const mined of read((at) => wanted.has(at))) {
      const at = pass[next];
      const lines = { bytes: mined.metadata, ends: lineEnds(mined.metadata), dictionary: null };
      const places =
        only?.places[at].map((place) => place - offset) ??
        Int32Array.from(destinations[at], (_, place) => place - offset);
      const isInPart = (place: number): boolean => place >= 0 && place < lines.ends.length;
      if (holdout === first) {
        finalizer.account(languages[at], mined);
        const reasons = lines.ends.map(() => only?.reason);
        places.forEach((place, own) => isInPart(place) && (reasons[place] = reasonOf(destinations[at][own])));
        reasons.forEach((reason, place) => reason && finalizer.drop(reason, () => labelAt(lines, place)));
      }
      const chosen = places.filter((place, own) => isInPart(place) && destinations[at][own] === holdout);
      if (chosen.length > 0) {
        const chunks = mined.chunks.map((chunk) => select(chunk, chosen));
        await finalizer.write(languages[at], holdouts[holdout], { chunks, metadata: select(lines, chosen).bytes });
      }
      offset = mined.continues ? offset + lines.ends.length : 0;
      if (mined.continues) continue;
      next++;
      state.done++;
      onProgress?.(state.done / total);
      await finalizer.journal.checkpoint();
    }
  }
  if (!state.areCopiesListed) listCopies(finalizer, assignment, ids);
  state.areCopiesListed = true;
}

function listCopies({ files }: Finalizer, { destinations, originals }: Assignment, ids: ReplayOptions["ids"]): void {
  if (!originals) return;
  // An original may come after its copies, so the originals' ids are gathered first.
  const nameAt = new Int32Array(originals.length);
  for (const original of originals) if (original !== KEPT) nameAt[original] = 1;
  const names: string[] = [];
  let sample = 0;
  for (const batch of ids()) {
    for (const id of batch) if (nameAt[sample++]) nameAt[sample - 1] = names.push(id) - 1;
  }
  const waiting: string[] = [];
  let at = (sample = 0);
  for (const batch of ids()) {
    for (const [place, id] of batch.entries()) {
      const original = originals[sample++];
      if (original === KEPT) continue;
      const line = JSON.stringify({ id, copyOf: names[nameAt[original]], reason: reasonOf(destinations[at][place]) });
      if (waiting.push(`${line}\n`) === LINES_AT_ONCE) files.append(COPIES_FILE, waiting.splice(0).join(""));
    }
    at++;
  }
  files.append(COPIES_FILE, waiting.join(""));
}

function sampleAt({ bytes, ends }: Chunk, place: number): Uint8Array {
  return bytes.subarray(ends[place - 1] ?? 0, ends[place]);
}

function labelAt(lines: Chunk, place: number): string {
  return (JSON.parse(new TextDecoder().decode(sampleAt(lines, place))) as Metadata).label;
}

function select(chunk: Chunk, places: Int32Array): Chunk {
  if (places.length === chunk.ends.length) return chunk;
  const samples = Array.from(places, (place) => sampleAt(chunk, place));
  const bytes = Buffer.allocUnsafeSlow(samples.reduce((sum, { length }) => sum + length, 0));
  let length = 0;
  const ends = samples.map((sample) => {
    bytes.set(sample, length);
    return (length += sample.length);
  });
  return { bytes, ends, dictionary: chunk.dictionary };
}

function lineEnds(bytes: Uint8Array): number[] {
  const ends: number[] = [];
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) ends.push(at + 1);
  return ends;
}
