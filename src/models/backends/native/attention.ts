// Attention a sample and a head at a time, on the rows where they lie.
import { blocksOf, meanOfHeads, type Block } from "../../nn/attention-blocks.js";
import {
  MASKED_SCORE,
  type Attended,
  type AttentionOptions,
  type Differentiable,
  type Spans,
} from "../../nn/kernels.js";
import { PADDED, PLAIN, TRANSPOSED, type Addon } from "./addon.js";
import type { NativeTensor } from "./tensors.js";

export interface Workspace {
  readonly addon: Addon;
  make(rows: number, columns: number): NativeTensor;
}

// The three products of attention and of its gradient. `at` is where the block's scores start.

function multiplyIntoScores(
  addon: Addon,
  to: NativeTensor,
  at: number,
  q: NativeTensor,
  k: NativeTensor,
  block: Block,
  form = PADDED,
): void {
  const { query, key, stride, scoreStride, queries, keys, size } = block;
  addon.matMul(
    to.cells,
    at,
    scoreStride,
    form,
    q.cells,
    query,
    stride,
    PLAIN,
    k.cells,
    key,
    stride,
    TRANSPOSED,
    queries,
    keys,
    size,
    0,
  );
}

function multiplyIntoQueries(
  addon: Addon,
  to: NativeTensor,
  s: NativeTensor,
  at: number,
  k: NativeTensor,
  block: Block,
): void {
  const { query, key, stride, scoreStride, queries, keys, size } = block;
  addon.matMul(
    to.cells,
    query,
    stride,
    PLAIN,
    s.cells,
    at,
    scoreStride,
    PLAIN,
    k.cells,
    key,
    stride,
    PLAIN,
    queries,
    size,
    keys,
    0,
  );
}

function multiplyIntoKeys(
  addon: Addon,
  to: NativeTensor,
  s: NativeTensor,
  at: number,
  q: NativeTensor,
  block: Block,
  adds = 0,
): void {
  const { query, key, stride, scoreStride, queries, keys, size } = block;
  addon.matMul(
    to.cells,
    key,
    stride,
    PLAIN,
    s.cells,
    at,
    scoreStride,
    TRANSPOSED,
    q.cells,
    query,
    stride,
    PLAIN,
    keys,
    size,
    queries,
    adds,
  );
}

export function attend(
  space: Workspace,
  q: NativeTensor,
  k: NativeTensor,
  v: NativeTensor,
  options: AttentionOptions,
): Attended {
  const { addon } = space;
  const { heads, scale, isCausal } = options;
  const like = ({ shape }: NativeTensor): NativeTensor => space.make(shape[0], shape[1]);
  const { blocks, cells } = blocksOf(options, q.shape[1], heads);
  const [output, shares] = [like(q), space.make(1, cells)];
  for (const block of blocks) {
    const { queries, keys, score, scoreStride } = block;
    const visible = isCausal ? keys - queries + 1 : keys;
    multiplyIntoScores(addon, shares, score, q, k, block);
    addon.softmax(shares.cells, shares.cells, score, queries, scoreStride, visible, isCausal ? 1 : 0, scale);
    multiplyIntoQueries(addon, output, shares, score, v, block);
  }

  function backward(dy: NativeTensor): (NativeTensor | undefined)[] {
    const [dq, dk, dv] = [like(q), like(k), v === k ? undefined : like(v)];
    const largest = blocks.reduce((most, block) => Math.max(most, block.queries * block.scoreStride), 0);
    const dScores = space.make(1, largest);
    for (const block of blocks) {
      multiplyIntoScores(addon, dScores, 0, dy, v, block);
      addon.softmaxGradient(dScores.cells, shares.cells, block.score, block.queries, block.scoreStride, scale);
      multiplyIntoQueries(addon, dq, dScores, 0, k, block);
      multiplyIntoKeys(addon, dk, dScores, 0, q, block);
      multiplyIntoKeys(addon, dv ?? dk, shares, block.score, dy, block, dv ? 0 : 1);
    }
    return [dq, dk, dv];
  }

  return { output, backward, weights: () => Promise.resolve(meanOfHeads(options, blocks, shares.cells)) };
}

export function scores(space: Workspace, q: NativeTensor, k: NativeTensor, spans: Spans): Differentiable {
  const { addon } = space;
  const output = space.make(q.shape[0], Math.max(...spans.keys));
  const { blocks } = blocksOf(spans, q.shape[1], 1, output.shape[1]);
  output.cells.fill(MASKED_SCORE, 0, output.size);
  for (const block of blocks) multiplyIntoScores(addon, output, block.score, q, k, block, PLAIN);

  function backward(dy: NativeTensor): NativeTensor[] {
    const [dq, dk] = [q, k].map(({ shape }) => space.make(shape[0], shape[1]));
    for (const block of blocks) {
      multiplyIntoQueries(addon, dq, dy, block.score, k, block);
      multiplyIntoKeys(addon, dk, dy, block.score, q, block);
    }
    return [dq, dk];
  }

  return { output, backward };
}
