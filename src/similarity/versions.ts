// Finds the rows that are one function in two classes, as before and after a fix. A fix can change too much of a short
// function for the two to be near copies, and a model that trained on one then gets the other wrong.
import { numbersWhere, sortedByKey } from "../core/int-arrays.js";
import { SET_SIZE, SET_START, type Sketches } from "./sketch.js";

export const NO_NAME = -1;
/** A name or a token that more rows have, such as `main`, does not tell that they are related. */
export const MOST_VERSIONS = 8;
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
  const mixesClasses = (some: Int32Array): boolean => some.some((row) => classes[row] !== classes[some[0]]);
  const hasVersion = new Uint8Array(names.length);
  const named = numbersWhere(names.length, (row) => names[row] !== NO_NAME);
  const order = sortedByKey(named, (row) => names[row]);
  for (let from = 0, to = 0; from < order.length; from = to) {
    while (to < order.length && names[order[to]] === names[order[from]]) to++;
    const namesakes = order.subarray(from, to);
    if (!mixesClasses(namesakes)) continue;
    const isRare = namesakes.length <= MOST_VERSIONS;
    for (const pair of isRare
      ? Array.from(namesakes, (row): RowPair => [order[from], row])
      : closestPairs(rows, namesakes)) {
      hasVersion[pair[0]] = hasVersion[pair[1]] = 1;
      yield pair;
    }
  }
  const left = numbersWhere(names.length, (row) => !hasVersion[row]);
  if (mixesClasses(left)) yield* closestPairs(rows, left);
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
  const [tokens, users] = [0, 1].map(() => new Int32Array(bounds[some.length]));
  some.forEach((row, at) => {
    tokens.set(tokensOf(row), bounds[at]);
    users.fill(row, bounds[at], bounds[at + 1]);
  });
  const nextUse = linkRareTokens(tokens);

  for (const [at, row] of some.entries()) {
    const weights = new Map<number, number>();
    for (let use = bounds[at]; use < bounds[at + 1]; use++) {
      let others = 0;
      for (let next = nextUse[use]; next !== use; next = nextUse[next]) others++;
      for (let next = nextUse[use]; next !== use; next = nextUse[next])
        weights.set(users[next], (weights.get(users[next]) ?? 0) + 1 / others);
    }
    let [closest, most] = [row, 0];
    for (const [other, weight] of weights) if (weight > most) [closest, most] = [other, weight];
    if (classes[closest] !== classes[row] && overlap(tokensOf(row), tokensOf(closest)) >= LEAST_SHARED)
      yield [row, closest];
  }
}

/** Overwrites each token with the place of its next use, so that those form a ring. A common token points at itself. */
function linkRareTokens(tokens: Int32Array): Int32Array {
  // A place and its token, as the halves of one integer, which a typed array sorts natively.
  const halves = new Int32Array(2 * tokens.length);
  for (let use = 0; use < tokens.length; use++) [halves[2 * use], halves[2 * use + 1]] = [use, tokens[use]];
  new BigUint64Array(halves.buffer).sort();
  for (let from = 0, to = 0; from < halves.length; from = to) {
    while (to < halves.length && halves[to + 1] === halves[from + 1]) to += 2;
    const isRare = to - from <= 2 * MOST_VERSIONS;
    for (let at = from; at < to; at += 2) tokens[halves[at]] = halves[!isRare ? at : at + 2 < to ? at + 2 : from];
  }
  return tokens;
}

function overlap(one: Int32Array, other: Int32Array): number {
  const own = new Set(one);
  return other.filter((token) => own.has(token)).length / Math.min(one.length, other.length);
}
