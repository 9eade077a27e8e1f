import { ByteWriter, int32sOf } from "../core/bytes.js";
import { withRoom } from "../core/int-arrays.js";
import type { NameTable } from "../core/name-table.js";
import { Random } from "../core/random.js";
import type { TokenTable } from "../tree/token-table.js";
import { NO_TOKEN, SOURCE_TOKEN, type Tree } from "../tree/tree.js";
import { TokenBag } from "./token-bag.js";

/*
 * A sketch is what the search for copies needs of one sample, as 32-bit integers:
 *
 *     two        a 64-bit hash of the token sequence, and of a tree's shape and types
 *     one        how many tokens it has
 *     one        how many distinct ones
 *     the set    a hash of each distinct token, those that occur more than once first
 *     checks     32 more bits of each of those hashes. Without them, 100,000 distinct tokens make a false pair
 *     the rest   how often each of those first ones occurs
 *
 * Where only exact copies are wanted, it ends after the first two.
 */
export const HASH_LENGTH = 2;
export const TOKEN_COUNT = 2;
export const SET_SIZE = 3;
export const SET_START = 4;

/** Numbered sketches. The search reads each several times and keeps none, so `get` may return a new view each time. */
export interface Sketches {
  readonly count: number;
  get(index: number): Int32Array;
}

/** Which copies a sketch can find. `near` finds exact ones too. */
export type CopyKind = "exact" | "near";

const bag = new TokenBag();
const sequenceHash = new Int32Array(HASH_LENGTH);

/** Appends a tree's sketch, to be read through `int32sOf`. Delimiters count for exact copies only. */
export function writeSketch(
  tree: Tree,
  out: ByteWriter,
  kind: CopyKind = "near",
  isDelimiter: (node: number) => boolean = () => false,
): void {
  const { text, type, field, size, token, start, end, nodeCount } = tree;
  const [typeHashes, fieldHashes] = [hashNames(tree.names.types), hashNames(tree.names.fields)];
  begin(nodeCount);
  for (let node = 0; node < nodeCount; node++) {
    // Under a parser that has no delimiters, `(a + b) * c` has the tokens of `a + b * c`.
    // The root's field is its place outside the sample.
    const role = typeHashes[type[node]] ^ (node > 0 ? fieldHashes[field[node]] >> 1 : 0);
    sequenceHash[0] = mix(sequenceHash[0] + role + size[node]);
    sequenceHash[1] = mix(sequenceHash[1] ^ role) + size[node];
    // The hash of its type already tells a delimiter apart.
    if (size[node] === 1 && isDelimiter(node)) continue;
    if (token[node] === SOURCE_TOKEN) addToken(text, start[node], end[node]);
    else if (token[node] !== NO_TOKEN) addString(tree.tokenOf(node) as string);
  }
  finish(out, kind);
}

/** As `writeSketch`, but of the tokens alone, normalized as a dataset stores them. So optional braces do not count. */
export function writeTokenSketch(
  tree: Tree,
  table: TokenTable,
  out: ByteWriter,
  kind: CopyKind,
  isDelimiter: (node: number) => boolean,
): void {
  begin(tree.nodeCount);
  for (let node = 0; node < tree.nodeCount; node++) {
    if (tree.token[node] !== NO_TOKEN && !isDelimiter(node)) addString(table.text(table.idOf(tree, node)));
  }
  // A user's parser may give no tokens, which would make all of its trees copies.
  if (bag.total === 0) writeSketch(tree, out, kind);
  else finish(out, kind);
}

const hashesOfNames = new WeakMap<NameTable, number[]>();

/** Hashes the names, since a type's or a field's number may differ between workers. */
function hashNames(table: NameTable): number[] {
  const hashes = hashesOfNames.get(table) ?? [];
  hashesOfNames.set(table, hashes);
  while (hashes.length < table.names.length) hashes.push(new Random(0, table.names[hashes.length]).below(2 ** 30));
  return hashes;
}

const scratch = new ByteWriter();

/** The sketch of a token list. It can be a near copy of a tree, but an exact copy only of another list. */
export function sketchTokens(tokens: readonly string[], kind: CopyKind = "near"): Int32Array {
  begin(tokens.length);
  for (const token of tokens) addString(token);
  finish(scratch, kind);
  return int32sOf(scratch.drain()).slice();
}

export function sketchesOf(list: readonly Int32Array[]): Sketches {
  return { count: list.length, get: (index) => list[index] };
}

/** Holds many sketches in one array, since an array for each would take twice the memory. */
export class SketchList implements Sketches {
  count = 0;
  private cells: Int32Array = new Int32Array(1024);
  private bounds: Int32Array = new Int32Array(1024);

  add(sketch: Int32Array): void {
    const start = this.bounds[this.count++];
    this.cells = withRoom(this.cells, start + sketch.length);
    this.cells.set(sketch, start);
    this.bounds = withRoom(this.bounds, this.count + 1);
    this.bounds[this.count] = start + sketch.length;
  }

  get(index: number): Int32Array {
    return this.cells.subarray(this.bounds[index], this.bounds[index + 1]);
  }
}

/** The sketches that `numbers` lists, in that order. */
export function pickSketches(sketches: Sketches, numbers: Int32Array): Sketches {
  return { count: numbers.length, get: (index) => sketches.get(numbers[index]) };
}

export function checkOf(sketch: Int32Array, position: number): number {
  return sketch[SET_START + sketch[SET_SIZE] + position];
}

/** How often the token at `position` of a sketch's set occurs. */
export function occurrences(sketch: Int32Array, position: number): number {
  const at = SET_START + 2 * sketch[SET_SIZE] + position;
  return at < sketch.length ? sketch[at] : 1;
}

function begin(mostTokens: number): void {
  bag.reset(mostTokens);
  sequenceHash.fill(0);
}

function addString(token: string): void {
  addToken(token, 0, token.length);
}

/** Hashes in two lanes of 32 bits. */
function addToken(text: string, from: number, to: number): void {
  let first = 0x3c6ef372;
  let second = to - from + 1;
  for (let at = from; at < to; at++) {
    const unit = text.charCodeAt(at);
    first = Math.imul(first ^ unit, 0x2c1b3c6d);
    first ^= first >>> 15;
    second = Math.imul(second ^ unit, 0x297a2d39);
    second ^= second >>> 13;
  }
  sequenceHash[0] = mix(sequenceHash[0] + first);
  sequenceHash[1] = mix(sequenceHash[1] + second);
  bag.add(mix(first ^ second), second, 1);
}

function finish(out: ByteWriter, kind: CopyKind): void {
  out.int32(sequenceHash[0]);
  out.int32(sequenceHash[1]);
  if (kind === "exact") return;
  const { counts, size } = bag;
  out.int32(bag.total);
  out.int32(size);
  writeRepeatedFirst(bag.tokens, out);
  writeRepeatedFirst(bag.checks, out);
  for (let at = 0; at < size; at++) if (counts[at] > 1) out.int32(counts[at]);
}

function writeRepeatedFirst(column: Int32Array, out: ByteWriter): void {
  const { counts, size } = bag;
  for (let at = 0; at < size; at++) if (counts[at] > 1) out.int32(column[at]);
  for (let at = 0; at < size; at++) if (counts[at] === 1) out.int32(column[at]);
}

/** One-to-one, and spreads each bit over the word: tables read the top bits of a token's hash, and the bottom ones. */
export function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846ca68b);
  return twice ^ (twice >>> 16);
}
