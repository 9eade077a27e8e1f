// Attention on the rows where they lie, with all samples and heads in each dispatch.
import { blocksOf, meanOfHeads, type Block } from "../../nn/attention-blocks.js";
import { cellsOf, MASKED_SCORE } from "../../nn/kernels.js";
import type { Attended, AttentionOptions, Differentiable, Spans } from "../../nn/kernels.js";
import { listBlocks } from "./shaders/blocks.js";
import { blockProducts, TILE } from "./shaders/products.js";
import { lanesFor, softmax, softmaxGradient } from "./shaders/rows.js";
import type { GpuTensor } from "./tensors.js";
import type { Workspace } from "./workspace.js";

type Multiply = (
  kind: keyof typeof blockProducts,
  c: GpuTensor,
  a: GpuTensor,
  b: GpuTensor,
  adds?: boolean,
) => GpuTensor;

const mostOf = (sizes: readonly number[]): number => sizes.reduce((most, size) => Math.max(most, size), 0);

function multiplierOf({ device }: Workspace, spans: Spans, all: readonly Block[], blocks: Uint32Array): Multiply {
  const [{ size, stride }, queries, keys] = [all[0], mostOf(spans.queries), mostOf(spans.keys)];
  const shapes = { scores: [queries, keys], queries: [queries, size], keys: [keys, size] };
  return (kind, c, a, b, adds = false) => {
    const [tilesDown, tilesAcross] = shapes[kind].map((length) => Math.ceil(length / TILE));
    const values = { c, a, b, blocks, size, stride, tilesDown, tilesAcross, adds: Number(adds) };
    device.run(blockProducts[kind], all.length * tilesDown * tilesAcross, values);
    return c;
  };
}

export function attend(
  space: Workspace,
  q: GpuTensor,
  k: GpuTensor,
  v: GpuTensor,
  options: AttentionOptions,
): Attended {
  const { device } = space;
  const { blocks: all, cells } = blocksOf(options, q.shape[1], options.heads);
  const blocks = listBlocks(all);
  const multiply = multiplierOf(space, options, all, blocks);
  const [lanes, mostQueries] = [lanesFor(mostOf(options.keys)), mostOf(options.queries)];
  const [rows, groups] = [{ blocks, mostQueries, scale: options.scale }, all.length * mostQueries];
  const shares = multiply("scores", space.make(1, cells), q, k);
  device.run(softmax(lanes), groups, { ...rows, y: shares, x: shares, isCausal: Number(options.isCausal ?? false) });
  return {
    output: multiply("queries", space.like(q), shares, v),
    weights: async () => meanOfHeads(options, all, await cellsOf(space, shares)),
    backward: (dy: GpuTensor) =>
      space.withScratch(1, cells, (dScores) => {
        multiply("scores", dScores, dy, v);
        device.run(softmaxGradient(lanes), groups, { ...rows, y: shares, dy: dScores });
        const [dq, dk] = [multiply("queries", space.like(q), dScores, k), multiply("keys", space.like(k), dScores, q)];
        if (v !== k) return [dq, dk, multiply("keys", space.like(v), shares, dy)];
        return [dq, multiply("keys", dk, shares, dy, true)];
      }),
  };
}

export function scores(space: Workspace, q: GpuTensor, k: GpuTensor, spans: Spans): Differentiable {
  const width = mostOf(spans.keys);
  const { blocks } = blocksOf(spans, q.shape[1], 1, width);
  const multiply = multiplierOf(space, spans, blocks, listBlocks(blocks));
  return {
    output: multiply("scores", space.filled(q.shape[0], width, MASKED_SCORE), q, k),
    backward: (dy: GpuTensor) => [multiply("queries", space.like(q), dy, k), multiply("keys", space.like(k), dy, q)],
  };
}
