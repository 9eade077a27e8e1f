// Lists what the index finds, so that it can be compared with a search over all pairs.
import { firstOfSameTokens } from "../../src/similarity/copy-finder.js";
import { NearIndex } from "../../src/similarity/near-index.js";
import type { NearOptions } from "../../src/similarity/near-test.js";
import type { CopyKind, Sketches } from "../../src/similarity/sketch.js";

export interface CopyPair {
  readonly earlier: number;
  readonly later: number;
  readonly kind: CopyKind;
}

/** Every pair of copies once, in the order of `later`. A thousand copies of one sample are half a million pairs. */
export function* findCopyPairs(sketches: Sketches, near: NearOptions | null): Generator<CopyPair> {
  const first = firstOfSameTokens(sketches);
  const nearIndex = near && new NearIndex(sketches, near, () => true);
  // Samples with the same tokens form a chain, from the latest back.
  const latest = new Int32Array(sketches.count).fill(-1);
  const previous = new Int32Array(sketches.count);
  for (let later = 0; later < sketches.count; later++) {
    previous[later] = latest[first[later]];
    latest[first[later]] = later;
    for (let earlier = previous[later]; earlier >= 0; earlier = previous[earlier]) {
      yield { earlier, later, kind: "exact" };
    }
    for (const earlier of nearIndex?.find(later) ?? []) {
      if (first[earlier] !== first[later]) yield { earlier, later, kind: "near" };
    }
    nearIndex?.add(later);
  }
}
