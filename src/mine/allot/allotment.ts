import type { SplitCounts } from "../../dataset/manifest.js";
import { holdouts } from "../../dataset/sample.js";
import { KEPT } from "../../similarity/copy-finder.js";
import type { Settings } from "../config/types.js";
import type { Census } from "./census.js";
import { dropCopies, warnOfOtherClasses } from "./deduplicate.js";
import { reasonOf } from "./fates.js";
import { splitSamples } from "./split.js";

/** What becomes of each sample of a census. */
export interface Allotment {
  /** One list for each batch. See fates.ts. */
  readonly fates: readonly Uint8Array[];
  readonly split?: SplitCounts;
  /** The lines of copies.jsonl, where copies are dropped. `ids` has those of the census's samples, batch by batch. */
  readonly copyLines?: (ids: Iterable<readonly string[]>) => Iterable<string>;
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
    copyLines: originals ? (ids) => copyLines(originals, fates, ids) : undefined,
  };
}

function* copyLines(originals: Int32Array, fates: Uint8Array, ids: Iterable<readonly string[]>): Generator<string> {
  const isNamed = new Uint8Array(originals.length);
  originals.forEach((original, sample) => {
    if (original !== KEPT) isNamed[original] = isNamed[sample] = 1;
  });
  const names: string[] = [];
  const nameOf = new Int32Array(originals.length);
  let at = 0;
  for (const batch of ids) {
    for (const id of batch) if (isNamed[at++]) nameOf[at - 1] = names.push(id) - 1;
  }
  for (const [sample, original] of originals.entries()) {
    if (original === KEPT) continue;
    yield `${JSON.stringify({ id: names[nameOf[sample]], copyOf: names[nameOf[original]], reason: reasonOf(fates[sample]) })}\n`;
  }
}
