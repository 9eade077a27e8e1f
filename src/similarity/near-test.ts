import { checkOf, occurrences, SET_SIZE, SET_START, TOKEN_COUNT } from "./sketch.js";
import { TokenBag } from "./token-bag.js";

/** Two samples are near copies if they reach all three. */
export interface NearOptions {
  /** The Jaccard similarity of their sets of tokens. It must be above 0. */
  readonly setSimilarity: number;
  /** The same, with each token counted as often as it occurs. */
  readonly multisetSimilarity: number;
  /** The fewest tokens that each must have. */
  readonly minTokens: number;
}

export const DEFAULT_NEAR: NearOptions = { setSimilarity: 0.8, multisetSimilarity: 0.7, minTokens: 20 };

/** Compares one sketch with others by their true similarities. */
export class NearTest {
  private readonly bag = new TokenBag();

  constructor(private readonly near: NearOptions) {}

  load(sketch: Int32Array): void {
    this.bag.reset(sketch[SET_SIZE]);
    for (let at = 0; at < sketch[SET_SIZE]; at++) {
      this.bag.add(sketch[SET_START + at], checkOf(sketch, at), occurrences(sketch, at));
    }
  }

  isNear(other: Int32Array): boolean {
    const { bag, near } = this;
    const size = other[SET_SIZE];
    const total = other[TOKEN_COUNT];
    if (jaccard(Math.min(bag.total, total), bag.total, total) < near.multisetSimilarity) return false;
    let inBothSets = 0;
    let inBothMultisets = 0;
    for (let at = 0; at < size; at++) {
      const count = bag.countOf(other[SET_START + at], checkOf(other, at));
      if (count > 0) {
        inBothSets++;
        inBothMultisets += Math.min(count, occurrences(other, at));
      } else if (jaccard(inBothSets + size - at - 1, bag.size, size) < near.setSimilarity) return false;
    }
    return (
      jaccard(inBothSets, bag.size, size) >= near.setSimilarity &&
      jaccard(inBothMultisets, bag.total, total) >= near.multisetSimilarity
    );
  }
}

function jaccard(shared: number, size: number, otherSize: number): number {
  return shared / (size + otherSize - shared);
}
