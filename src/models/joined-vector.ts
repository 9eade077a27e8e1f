// An encoder keeps what tells a label and drops the rest, so a small edit can move its summary far: one type annotation
// does. The words hold a function in place, and the summary draws it towards others of its kind.
import type { Graph, Value } from "./nn/graph.js";
import { ownersOf } from "./nn/layout.js";

/** The distinct words of each sample, as rows of a table, with their shares of its words. Plain data. */
export interface WordShares {
  readonly table: string;
  readonly counts: readonly number[];
  readonly rows: Int32Array;
  readonly shares: Float32Array;
}

const SHARE_OF_WORDS = 0.8;

export function packWordShares(table: string, samples: readonly (readonly number[])[]): WordShares {
  const bags = samples.map((ids) => {
    const shares = new Map<number, number>();
    for (const id of ids) shares.set(id, (shares.get(id) ?? 0) + 1 / ids.length);
    return shares;
  });
  return {
    table,
    counts: bags.map(({ size }) => size),
    rows: Int32Array.from(bags.flatMap((bag) => [...bag.keys()])),
    shares: Float32Array.from(bags.flatMap((bag) => [...bag.values()])),
  };
}

/** A row a sample. */
export function meanEmbeddings(graph: Graph, { table, counts, rows, shares }: WordShares): Value {
  const parts = graph.multiply(graph.lookup(table, rows), graph.constant(shares, rows.length, 1));
  return graph.segmentSum(parts, ownersOf(counts), counts.length);
}

/** Of length 1. The cosine of two such vectors is the weighted mean of the cosines of their parts. */
export function joinVectors(words: Float32Array, summary: Float32Array): Float32Array {
  return Float32Array.of(
    ...ofLength(words, Math.sqrt(SHARE_OF_WORDS)),
    ...ofLength(summary, Math.sqrt(1 - SHARE_OF_WORDS)),
  );
}

/** Zero stays zero, as for words that are all unknown to a model that trained without word dropout. */
function ofLength(vector: Float32Array, length: number): Float32Array {
  const factor = length / (Math.hypot(...vector) || 1);
  return vector.map((value) => value * factor);
}
