// The loops that touch every context of code2vec. They work on a chunk's own numbers, whose tables fit in the
// processor's cache, so the vocabularies of the whole corpus are asked only once for each entry of a chunk.
import { COMMA, NEWLINE, putDecimal, SPACE, type ByteWriter } from "../../core/bytes.js";
import type { Holdout } from "../sample.js";

const MOST_CONTEXT_BYTES = 33;

/** For each sample its label and number of contexts, then a token, a path and a token for each. */
export type IdArray = Int32Array | Uint16Array;

export interface TokensAndPaths<Value> {
  readonly tokens: Value;
  readonly paths: Value;
}

/** A chunk, with the provisional id of each of its own numbers. */
export interface PendingChunk extends TokensAndPaths<Int32Array> {
  readonly holdout: Holdout;
  readonly labels: readonly string[];
  readonly numbers: IdArray;
}

/** Which entries of a chunk's dictionary its samples use, and how often. */
export class UseCounts {
  readonly counts: Int32Array;
  private readonly order: Int32Array;
  private length = 0;

  constructor(entries: number) {
    this.counts = new Int32Array(entries);
    this.order = new Int32Array(entries + 1);
  }

  add(id: number): void {
    // Without a branch, which the processor would often guess wrong.
    this.order[this.length] = id;
    this.length += Number(this.counts[id]++ === 0);
  }

  /** In the order of first use. */
  get used(): Int32Array {
    return this.order.subarray(0, this.length);
  }

  /** Takes a value for each of `used`, and gives them by entry. */
  scatter(values: Int32Array): Int32Array {
    const byEntry = new Int32Array(this.counts.length);
    for (let place = 0; place < this.length; place++) byEntry[this.order[place]] = values[place];
    return byEntry;
  }
}

export function countUses(numbers: IdArray, tokenCount: number, pathCount: number): TokensAndPaths<UseCounts> {
  const tokens = new UseCounts(tokenCount);
  const paths = new UseCounts(pathCount);
  for (let at = 0; at < numbers.length;) {
    const end = at + 2 + 3 * numbers[at + 1];
    for (at += 2; at < end; at += 3) {
      tokens.add(numbers[at]);
      paths.add(numbers[at + 1]);
      tokens.add(numbers[at + 2]);
    }
  }
  return { tokens, paths };
}

/** Converts to 16 bits if all numbers fit, as they nearly always do. */
export function narrowed(numbers: Int32Array): IdArray {
  let bits = 0;
  for (let at = 0; at < numbers.length; at++) bits |= numbers[at];
  return bits < 2 ** 16 ? new Uint16Array(numbers) : numbers;
}

/** `ids` has the final id of each provisional one. A context is left out if one of its ids is 0. */
export function writeLines(chunk: PendingChunk, ids: TokensAndPaths<Int32Array>, out: ByteWriter): void {
  const { numbers, labels } = chunk;
  const tokens = lookUp(chunk.tokens, ids.tokens);
  const paths = lookUp(chunk.paths, ids.paths);
  for (let at = 0; at < numbers.length;) {
    out.text(labels[numbers[at]]);
    out.reserve(MOST_CONTEXT_BYTES * numbers[at + 1]);
    const { view } = out;
    const end = at + 2 + 3 * numbers[at + 1];
    let to = out.length;
    for (at += 2; at < end; at += 3) {
      const left = tokens[numbers[at]];
      const path = paths[numbers[at + 1]];
      const right = tokens[numbers[at + 2]];
      if (left === 0 || path === 0 || right === 0) continue;
      view.setUint8(to, SPACE);
      to = putDecimal(view, to + 1, left);
      view.setUint8(to, COMMA);
      to = putDecimal(view, to + 1, path);
      view.setUint8(to, COMMA);
      to = putDecimal(view, to + 1, right);
    }
    out.length = to;
    out.byte(NEWLINE);
  }
}

function lookUp(keys: Int32Array, table: Int32Array): Int32Array {
  const values = new Int32Array(keys.length);
  for (let at = 0; at < keys.length; at++) values[at] = table[keys[at]];
  return values;
}
