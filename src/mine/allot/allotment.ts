import type { SplitCounts } from "../../dataset/manifest.js";
import { holdouts } from "../../dataset/sample.js";
import { KEPT } from "../../similarity/copy-finder.js";
import type { Settings } from "../settings/types.js";
import type { Census } from "./census.js";
import { dropCopies, warnOfOtherClasses } from "./deduplicate.js";
import { reasonOf } from "./fates.js";
import { splitSamples } from "./split.js";

/** What becomes of each sample of a census. Plain data. */
export interface Allotment {
  /** One list for each batch. See fates.ts. */
  readonly fates: readonly Uint8Array[];
  readonly split?: SplitCounts;
  /** Where copies are dropped: for each sample, KEPT or the one that it copies. */
  readonly originals: Int32Array | null;
}

/** Copies go first, so that the shares of a split hold for what is written. */
export function allot(
  census: Census,
  { deduplicate, split }: Pick<Settings, "deduplicate" | "split">,
  warn: (message: string) => void,
): Allotment {
  const fates = new Uint8Array(census.source.length);
  for (const { holdout, first, count } of census.stretches) fates.fill(holdouts.indexOf(holdout), first, first + count);
  const originals = deduplicate && dropCopies(census, deduplicate, fates);
  if (originals && census.hasClasses) warnOfOtherClasses(census, originals, warn);
  return {
    // With no sample at all, the caller has more to say than a split has.
    split: split && fates.length > 0 ? splitSamples(census, split, fates, warn) : undefined,
    fates: census.stretches.map(({ first, count }) => fates.subarray(first, first + count)),
    originals,
  };
}

/** The lines of copies.jsonl. `ids` gives those of the census's samples, batch by batch. */
export function* copyLines({ fates, originals }: Allotment, ids: () => Iterable<readonly string[]>): Generator<string> {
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
      yield `${JSON.stringify({ id, copyOf: names[nameOf[original]], reason: reasonOf(fates[at][place]) })}\n`;
    }
    at++;
  }
}
