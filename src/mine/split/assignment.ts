import type { SplitCounts } from "../../dataset/manifest.js";
import { holdouts } from "../../dataset/sample.js";
import { KEPT } from "../../similarity/copy-finder.js";
import type { Settings } from "../settings/types.js";
import type { CorpusIndex } from "./corpus-index.js";
import { dropCopies, warnOfOtherClasses } from "./deduplicate.js";
import { reasonOf } from "./destinations.js";
import { splitSamples } from "./split.js";

/** What becomes of each sample of a corpusIndex. Plain data. */
export interface Assignment {
  /** One list for each batch. See destinations.ts. */
  readonly destinations: readonly Uint8Array[];
  readonly split?: SplitCounts;
  /** Where copies are dropped: for each sample, KEPT or the one that it copies. */
  readonly originals: Int32Array | null;
}

/** Copies go first, so that the shares of a split hold for what is written. */
export function assignSamples(
  corpusIndex: CorpusIndex,
  { deduplicate, split }: Pick<Settings, "deduplicate" | "split">,
  warn: (message: string) => void,
): Assignment {
  const destinations = new Uint8Array(corpusIndex.source.length);
  for (const { holdout, first, count } of corpusIndex.batches)
    destinations.fill(holdouts.indexOf(holdout), first, first + count);
  const originals = deduplicate && dropCopies(corpusIndex, deduplicate, destinations);
  if (originals && corpusIndex.hasClasses) warnOfOtherClasses(corpusIndex, originals, destinations, warn);
  return {
    // With no sample at all, the caller has more to say than a split has.
    split: split && destinations.length > 0 ? splitSamples(corpusIndex, split, destinations, warn) : undefined,
    destinations: corpusIndex.batches.map(({ first, count }) => destinations.subarray(first, first + count)),
    originals,
  };
}

/** The lines of copies.jsonl. `ids` gives those of the corpusIndex's samples, batch by batch. */
export function* copyLines(
  { destinations, originals }: Assignment,
  ids: () => Iterable<readonly string[]>,
): Generator<string> {
  if (!originals) return;
  // An original may come after its copies, so the originals' ids are gathered first.
  const nameOf = new Int32Array(originals.length);
  for (const original of originals) if (original !== KEPT) nameOf[original] = 1;
  const names: string[] = [];
  let sample = 0;
  for (const batch of ids()) {
    for (const id of batch) if (nameOf[sample++]) nameOf[sample - 1] = names.push(id) - 1;
  }
  let at = (sample = 0);
  for (const batch of ids()) {
    for (const [place, id] of batch.entries()) {
      const original = originals[sample++];
      if (original === KEPT) continue;
      yield `${JSON.stringify({ id, copyOf: names[nameOf[original]], reason: reasonOf(destinations[at][place]) })}\n`;
    }
    at++;
  }
}
