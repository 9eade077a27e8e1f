import { SET_SIZE, SET_START, type Sketches } from "./sketch.js";

const MOST_CELL_BITS = 26;
const CELL_LIMIT = 2 ** MOST_CELL_BITS;
const TOKENS_PER_CELL = 4;
// Rounding must never lose a pair that lies right on the threshold.
const ROUNDING = 1e-6;

/**
 * The largest set that can be similar enough to one of `size` tokens, if they share none of its first `position`.
 * It follows from: shared / (size + other - shared) >= similarity, where shared <= size - position.
 */
export function reach(size: number, position: number, similarity: number): number {
  return Math.floor(Math.min((size - position) / similarity, 2 ** 30) - position + ROUNDING);
}

function prefixLength(size: number, similarity: number): number {
  return Math.min(size, Math.floor(size * (1 - similarity) + ROUNDING) + 1);
}

/**
 * The prefix of each sample: enough of its rarest tokens that two similar sets must share one. Tokens are counted by
 * the top bits of their hash, their cell, so no vocabulary is needed. A collision costs time, but changes no result.
 */
export class Prefixes {
  readonly cellCount: number;
  /** Sample N has `cells[bounds[N]]` up to `cells[bounds[N + 1]]`, rarest first. */
  readonly bounds: Int32Array;
  readonly cells: Int32Array;
  /** Zero for a sample that takes no part. */
  readonly setSizes: Int32Array;
  /** How many rarer tokens are left out before a sample's first cell, since nothing else has them. */
  readonly skipped: Int32Array;
  private readonly shift: number;
  private readonly frequencies: Int32Array;
  private ranks = new Float64Array(16);

  constructor(sketches: Sketches, similarity: number, takesPart: (index: number, sketch: Int32Array) => boolean) {
    const { count } = sketches;
    this.bounds = new Int32Array(count + 1);
    this.setSizes = new Int32Array(count);
    this.skipped = new Int32Array(count);
    let tokenCount = 0;
    for (let index = 0; index < count; index++) {
      const sketch = sketches.get(index);
      if (takesPart(index, sketch)) tokenCount += this.setSizes[index] = sketch[SET_SIZE];
    }
    this.cells = new Int32Array(this.setSizes.reduce((sum, size) => sum + prefixLength(size, similarity), 0));
    const cellBits = Math.min(Math.ceil(Math.log2(tokenCount / TOKENS_PER_CELL + 1024)), MOST_CELL_BITS);
    this.cellCount = 2 ** cellBits;
    this.shift = 32 - cellBits;
    this.frequencies = new Int32Array(this.cellCount);
    for (let index = 0; index < count; index++) if (this.setSizes[index] > 0) this.countTokens(sketches.get(index));
    for (let index = 0; index < count; index++) {
      this.bounds[index + 1] = this.bounds[index];
      if (this.setSizes[index] > 0) this.addPrefix(index, sketches.get(index), similarity);
    }
  }

  /** Where `cells[at]`, one of this sample's, stands among all its tokens. */
  position(index: number, at: number): number {
    return this.skipped[index] + at - this.bounds[index];
  }

  private countTokens(sketch: Int32Array): void {
    const { frequencies, shift } = this;
    for (let at = 0; at < sketch[SET_SIZE]; at++) frequencies[sketch[SET_START + at] >>> shift]++;
  }

  private addPrefix(index: number, sketch: Int32Array, similarity: number): void {
    const { frequencies, shift } = this;
    const size = sketch[SET_SIZE];
    if (this.ranks.length < size) this.ranks = new Float64Array(2 * size);
    const ranks = this.ranks.subarray(0, size);
    for (let at = 0; at < size; at++) {
      const cell = sketch[SET_START + at] >>> shift;
      ranks[at] = frequencies[cell] * CELL_LIMIT + cell;
    }
    ranks.sort();
    const length = prefixLength(size, similarity);
    for (let at = 0; at < length; at++) {
      if (ranks[at] < 2 * CELL_LIMIT) this.skipped[index]++;
      else this.cells[this.bounds[index + 1]++] = ranks[at] & (CELL_LIMIT - 1);
    }
  }
}
