// Finds the rows that are one function in two classes, as before and after a fix. A fix can change too much of a short
// function for the two to be near copies, and a model that trained on one then gets the other wrong.
import { numbersWhere, sortedByKey } from "../core/int-arrays.js";
import { SET_SIZE, SET_START, type Sketches } from "./sketch.js";

export const NO_NAME = -1;
/** A name or a token that more rows have, such as `main`, does not tell that they are related. */
const MOST_VERSIONS = 8;
/** Of the shorter one's distinct tokens. Most fixes only add or only remove. */
const LEAST_SHARED = 0.7;

/** Each has an item for each row. */
export interface ClassedRows {
  readonly sketches: Sketches;
  /** A key of its function's name, or NO_NAME. */
  readonly names: Int32Array;
  readonly classes: Int32Array;
}

type RowPair = readonly [number, number];

/** First among the rows of each name, and then among those that are left, since a fix may rename its function. */
export function* findVersions(rows: ClassedRows): Generator<RowPair> {
  const { names, classes } = rows;
  const hasVersion = new Uint8Array(names.length);
  function* among(some: Int32Array, haveOneName: boolean): Generator<RowPair> {
    if (some.every((row) => classes[row] === classes[some[0]])) return;
    const isRareName = haveOneName && some.length <= MOST_VERSIONS;
    for (const pair of isRareName ? Array.from(some, (row) => [some[0], row] as const) : closestPairs(rows, some)) {
      hasVersion[pair[0]] = hasVersion[pair[1]] = 1;
      yield pair;
    }
  }
  const named = numbersWhere(names.length, (row) => names[row] !== NO_NAME);
  for (const namesakes of runsByKey(named, names)) yield* among(namesakes, true);
  const left = numbersWhere(names.length, (row) => !hasVersion[row]);
  yield* among(left, false);
}

/** Pairs each row with the one that shares the most of its rare tokens, if that has another class and is much like it. */
function* closestPairs({ sketches, classes }: ClassedRows, some: Int32Array): Generator<RowPair> {
  const tokensOf = (row: number): Int32Array => {
    const sketch = sketches.get(row);
    return sketch.subarray(SET_START, SET_START + sketch[SET_SIZE]);
  };
  // A use is one distinct token of one row.
  const bounds = new Int32Array(some.length + 1);
  some.forEach((row, at) => (bounds[at + 1] = bounds[at] + tokensOf(row).length));
  const [tokens, users, nextUse] = [0, 1, 2].map(() => new Int32Array(bounds[some.length]));
  some.forEach((row, at) => {
    tokens.set(tokensOf(row), bounds[at]);
    users.fill(row, bounds[at], bounds[at + 1]);
  });
  // The uses of a rare token form a ring. Any other use points at itself.
  const everyUse = tokens.map((_, use) => use);
  for (const uses of runsByKey(everyUse, tokens))
    uses.forEach((use, at) => (nextUse[use] = uses.length <= MOST_VERSIONS ? uses[(at + 1) % uses.length] : use));

  for (const [at, row] of some.entries()) {
    const weights = new Map<number, number>();
    for (let use = bounds[at]; use < bounds[at + 1]; use++) {
      const others: number[] = [];
      for (let next = nextUse[use]; next !== use; next = nextUse[next]) others.push(users[next]);
      for (const other of others) weights.set(other, (weights.get(other) ?? 0) + 1 / others.length);
    }
    let [closest, most] = [row, 0];
    for (const [other, weight] of weights) if (weight > most) [closest, most] = [other, weight];
    if (classes[closest] !== classes[row] && overlap(tokensOf(row), tokensOf(closest)) >= LEAST_SHARED)
      yield [row, closest];
  }
}

function overlap(one: Int32Array, other: Int32Array): number {
  const own = new Set(one);
  return other.filter((token) => own.has(token)).length / Math.min(one.length, other.length);
}

/** The numbers that have one key, for each key. */
function* runsByKey(numbers: Int32Array, keys: Int32Array): Generator<Int32Array> {
  const keyOf = (number: number): number => keys[number] & 0x7fffffff;
  const order = sortedByKey(numbers, keyOf);
  for (let from = 0, to = 0; from < order.length; from = to) {
    while (to < order.length && keyOf(order[to]) === keyOf(order[from])) to++;
    yield order.subarray(from, to);
  }
}
