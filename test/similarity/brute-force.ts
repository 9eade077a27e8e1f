import type { CopyPair } from "./copy-pairs.js";
import type { NearOptions } from "../../src/similarity/near-test.js";

/** The definition of a copy, applied to all pairs of token lists. It shares no code with the search, and hashes nothing. */
export function allPairs(samples: readonly (readonly string[])[], near: NearOptions): CopyPair[] {
  const ids = new Map<string, number>();
  const idOf = (token: string): number => ids.get(token) ?? ids.set(token, ids.size).size - 1;
  const sequences = samples.map((tokens) => JSON.stringify(tokens));
  const multisets = samples.map((tokens) => Int32Array.from(tokens, idOf).sort());
  const sets = multisets.map((tokens) => Int32Array.from(new Set(tokens)));
  const pairs: CopyPair[] = [];
  for (let later = 0; later < samples.length; later++) {
    for (let earlier = 0; earlier < later; earlier++) {
      if (sequences[earlier] === sequences[later]) pairs.push({ earlier, later, kind: "exact" });
      else if (
        Math.min(samples[earlier].length, samples[later].length) >= near.minTokens &&
        jaccard(sets[earlier], sets[later]) >= near.setSimilarity &&
        jaccard(multisets[earlier], multisets[later]) >= near.multisetSimilarity
      ) {
        pairs.push({ earlier, later, kind: "near" });
      }
    }
  }
  return pairs;
}

function jaccard(left: Int32Array, right: Int32Array): number {
  let shared = 0;
  for (let inLeft = 0, inRight = 0; inLeft < left.length && inRight < right.length;) {
    const difference = left[inLeft] - right[inRight];
    if (difference === 0) shared++;
    if (difference <= 0) inLeft++;
    if (difference >= 0) inRight++;
  }
  return shared / (left.length + right.length - shared);
}
