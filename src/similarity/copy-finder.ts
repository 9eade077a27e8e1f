import { NearIndex } from "./near-index.js";
import type { NearOptions } from "./near-test.js";
import type { Sketches } from "./sketch.js";

/*
 * The search takes all sketches at once, because it orders tokens by their rarity in the whole corpus. In return it
 * finds every pair that comparing all pairs would. It holds typed arrays only, and no copy of a sketch. For a
 * Java method, the index takes about 150 bytes, the table of exact copies 20, and the caller's sketch 220.
 */

export const KEPT = -1;

export interface CopyMap {
  /** For each sample, KEPT or the kept one that it copies: an exact copy if there is one, else the first near one. */
  readonly original: Int32Array;
  /** 1 for a sample whose tokens are exactly its original's. */
  readonly isExact: Uint8Array;
}

/**
 * Goes through sketches in their order, which is that of priority, and keeps each unless it copies one that is kept.
 * With `near` null, only exact copies count.
 */
export function findCopies(sketches: Sketches, near: NearOptions | null): CopyMap {
  const first = firstOfSameTokens(sketches);
  const nearIndex = near && new NearIndex(sketches, near, (index) => first[index] === index);
  const original = new Int32Array(sketches.count);
  const isExact = new Uint8Array(sketches.count);
  for (let index = 0; index < sketches.count; index++) {
    const same = first[index];
    if (same === index) {
      original[index] = nearIndex?.find(index).at(0) ?? KEPT;
      if (original[index] === KEPT) nearIndex?.add(index);
    } else if (original[same] === KEPT) {
      original[index] = same;
      isExact[index] = 1;
    } else {
      original[index] = original[same];
    }
  }
  return { original, isExact };
}

/**
 * Keeps the first `heldOut` sketches, and each later one unless it copies one of those. Every held-out sketch is searched
 * for, whatever it copies itself, since a near copy of a near copy need not be one of the original.
 */
export function findCopiesOfHeldOut(sketches: Sketches, near: NearOptions | null, heldOut: number): CopyMap {
  const first = firstOfSameTokens(sketches);
  const original = new Int32Array(sketches.count).fill(KEPT);
  const isExact = new Uint8Array(sketches.count);
  if (near) {
    const nearIndex = new NearIndex(sketches, near, (index) => first[index] === index);
    for (let index = heldOut; index < sketches.count; index++) nearIndex.add(index);
    for (let index = 0; index < heldOut; index++) for (const copy of nearIndex.take(index)) original[copy] = index;
  }
  for (let index = heldOut; index < sketches.count; index++) {
    isExact[index] = Number(first[index] < heldOut);
    original[index] = isExact[index] ? first[index] : original[first[index]];
  }
  return { original, isExact };
}

/** For each sample, the first one with the same tokens, which may be itself. */
export function firstOfSameTokens(sketches: Sketches): Int32Array {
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
