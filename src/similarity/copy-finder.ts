import { NearIndex } from "./near-index.js";
import type { NearOptions } from "./near-test.js";
import { type CopyKind, type Sketches } from "./sketch.js";

/*
 * The search takes all sketches at once, because it orders tokens by their rarity in the whole corpus. In return it
 * finds every pair that comparing all pairs would. It holds typed arrays only, and no copy of a sketch. For a
 * Java method, the index takes about 150 bytes, the table of exact copies 20, and the caller's sketch 220.
 */

export const KEPT = -1;

export interface Copies {
  /** For each sample, KEPT or the kept one that it copies: an exact copy if there is one, else the first near one. */
  readonly original: Int32Array;
  /** 1 for a sample whose tokens are exactly its original's. */
  readonly isExact: Uint8Array;
}

export interface CopyPair {
  readonly earlier: number;
  readonly later: number;
  readonly kind: CopyKind;
}

/**
 * Goes through sketches in their order, which is that of priority, and keeps each unless it copies one that is kept.
 * With `near` null, only exact copies count.
 */
export function findCopies(sketches: Sketches, near: NearOptions | null): Copies {
  const first = firstOfSameTokens(sketches);
  const nearIndex = near && new NearIndex(sketches, near, (index) => first[index] === index);
  const original = new Int32Array(sketches.count);
  const isExact = new Uint8Array(sketches.count);
  for (let index = 0; index < sketches.count; index++) {
    const twin = first[index];
    if (twin === index) {
      original[index] = nearIndex?.visit(index, "if new").at(0) ?? KEPT;
    } else if (original[twin] === KEPT) {
      original[index] = twin;
      isExact[index] = 1;
    } else {
      original[index] = original[twin];
    }
  }
  return { original, isExact };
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
    for (const earlier of nearIndex?.visit(later, "always") ?? []) {
      if (first[earlier] !== first[later]) yield { earlier, later, kind: "near" };
    }
  }
}

/** For each sample, the first one with the same tokens, which may be itself. */
function firstOfSameTokens(sketches: Sketches): Int32Array {
  const { count } = sketches;
  const first = new Int32Array(count);
  const [lows, highs] = [new Int32Array(count), new Int32Array(count)];
  // Open addressing: a sample plus one. A sketch starts with the two halves of a hash, which need no more mixing.
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * count + 1)));
  const mask = slots.length - 1;
  for (let index = 0; index < count; index++) {
    const sketch = sketches.get(index);
    const low = (lows[index] = sketch[0]);
    const high = (highs[index] = sketch[1]);
    let slot = low & mask;
    while (slots[slot] !== 0 && (lows[slots[slot] - 1] !== low || highs[slots[slot] - 1] !== high)) {
      slot = (slot + 1) & mask;
    }
    slots[slot] ||= index + 1;
    first[index] = slots[slot] - 1;
  }
  return first;
}
