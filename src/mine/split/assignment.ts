import type { SplitCounts } from "../../dataset/manifest.js";
import { holdouts } from "../../dataset/sample.js";
import { KEPT } from "../../similarity/copy-finder.js";
import type { Settings } from "../settings/types.js";
import type { CorpusIndex } from "./corpus-index.js";
import { dropCopies, warnOfOtherClasses } from "./deduplicate.js";
import { reasonOf } from "./destinations.js";
import { splitSamples } from "./split.js";

/** Which holdout each sample of a corpus goes to, or why it is dropped. Plain data. */
export interface Assignment {
  /** One list for each batch. See destinations.ts. */
  readonly destinations: readonly Uint8Array[];
  readonly split?: SplitCounts;
  /** For each sample, KEPT or the number of the sample that it copies. Null without deduplication. */
  readonly originals: Int32Array | null;
}

/** Copies are dropped before the split, so that its shares are those of the samples that are written. */
export function assignSamples(
  corpus: CorpusIndex,
  { deduplicate, split }: Pick<Settings, "deduplicate" | "split">,
  warn: (message: string) => void,
): Assignment {
  const destinations = new Uint8Array(corpus.source.length);
  for (const { holdout, first, count } of corpus.batches)
    destinations.fill(holdouts.indexOf(holdout), first, first + count);
  const originals = deduplicate && dropCopies(corpus, deduplicate, destinations);
  if (originals && corpus.hasClasses) warnOfOtherClasses(corpus, originals, destinations, warn);
  return {
    // With no samples, the caller explains why there are none, which helps more than a failed split.
    split: split && destinations.length > 0 ? splitSamples(corpus, split, destinations, warn) : undefined,
    destinations: corpus.batches.map(({ first, count }) => destinations.subarray(first, first + count)),
    originals,
  };
}

/** The lines of copies.jsonl. `ids` yields the samples' ids, batch by batch. */
export function* copyLines(
  { destinations, originals }: Assignment,
  ids: () => Iterable<readonly string[]>,
): Generator<string> {
  if (!originals) return;
  // An original may come after its copies, so the originals' ids are gathered first.
  const nameAt = new Int32Array(originals.length);
  for (const original of originals) if (original !== KEPT) nameAt[original] = 1;
  const names: string[] = [];
  let sample = 0;
  for (const batch of ids()) {
    for (const id of batch) if (nameAt[sample++]) nameAt[sample - 1] = names.push(id) - 1;
  }
  let at = (sample = 0);
  for (const batch of ids()) {
    for (const [place, id] of batch.entries()) {
      const original = originals[sample++];
      if (original === KEPT) continue;
      yield `${JSON.stringify({ id, copyOf: names[nameAt[original]], reason: reasonOf(destinations[at][place]) })}\n`;
    }
    at++;
  }
}
