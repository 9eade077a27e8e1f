// Attention without padding takes a sample and a head at a time.
import type { AttentionOptions, Spans } from "./kernels.js";

/** One head of one sample. */
export interface Block {
  readonly queries: number;
  readonly keys: number;
  /** How many columns the head has. */
  readonly size: number;
  /** The first cell in the queries, in the keys and in the scores. */
  readonly query: number;
  readonly key: number;
  readonly score: number;
  /** The cells between rows of the queries and keys, and of the scores. */
  readonly stride: number;
  readonly scoreStride: number;
}

// A softmax is quickest on whole vectors.
const LANES = 8;

/** Without `width`, each block's scores are as wide as it needs. */
export function blocksOf(
  spans: Spans,
  stride: number,
  heads: number,
  width?: number,
): { blocks: Block[]; cells: number } {
  const [blocks, size]: [Block[], number] = [[], stride / heads];
  let [query, key, score] = [0, 0, 0];
  for (const [sample, keys] of spans.keys.entries()) {
    const [queries, scoreStride] = [spans.queries[sample], width ?? Math.ceil(keys / LANES) * LANES];
    for (let column = 0; column < stride; column += size, score += queries * scoreStride)
      blocks.push({ queries, keys, size, query: query + column, key: key + column, score, stride, scoreStride });
    query += queries * stride;
    key += keys * stride;
  }
  return { blocks, cells: score };
}

/** For each query, its weight on each key of its sample. `shares` has those of all blocks. */
export function meanOfHeads(options: AttentionOptions, blocks: readonly Block[], shares: Float32Array): Float32Array[] {
  const { heads } = options;
  return options.keys.flatMap((keys, sample) =>
    Array.from({ length: options.queries[sample] }, (_, query) => {
      const mean = new Float32Array(keys);
      for (const { score, scoreStride } of blocks.slice(sample * heads, (sample + 1) * heads))
        for (let key = 0; key < keys; key++) mean[key] += shares[score + query * scoreStride + key] / heads;
      return mean;
    }),
  );
}
