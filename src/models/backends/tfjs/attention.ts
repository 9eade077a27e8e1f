// Attention as batched products over groups of padded samples. Each head of a row counts as a row of its own.
import {
  MASKED_SCORE,
  type Attended,
  type AttentionOptions,
  type Differentiable,
  type Spans,
  type Tensor,
} from "../../nn/kernels.js";
import { layOut } from "../../nn/layout.js";
import type { Ops } from "./ops.js";
import { paddingGroups } from "./padding.js";

/** The queries or the keys of each group, as a stack with a rectangle for each sample and head. */
class Stacks {
  /** The rows of each group's rectangles. */
  readonly depths: readonly number[];
  /** For each row, its cell among those of all groups. One of a sample that is in no group has none. */
  private readonly cells: Int32Array;
  private readonly firstCells: readonly number[];

  constructor(
    private readonly ops: Ops,
    private readonly groups: readonly (readonly number[])[],
    sizes: readonly number[],
    private readonly heads: number,
    depth?: number,
  ) {
    const { starts, slots } = layOut(sizes);
    this.depths = groups.map((samples) => depth ?? Math.max(...samples.map((sample) => sizes[sample])));
    this.firstCells = layOut([...groups.map(({ length }, at) => length * heads * this.depths[at]), 0]).starts;
    this.cells = new Int32Array(slots * heads).fill(this.firstCells[groups.length]);
    groups.forEach((samples, group) => {
      let cell = this.firstCells[group];
      for (const sample of samples) {
        for (let head = 0; head < heads; head++, cell += this.depths[group])
          for (let row = 0; row < sizes[sample]; row++) this.cells[(starts[sample] + row) * heads + head] = cell + row;
      }
    });
  }

  /** Padding is zero. */
  pad(x: Tensor): Tensor[] {
    const { ops, groups, firstCells, heads, cells } = this;
    const size = x.shape[1] / heads;
    // The last cell takes the rows that have none.
    const all = ops.segmentSum(ops.reshape(x, [cells.length, size]), cells, firstCells[groups.length] + 1);
    const parts = ops.split(all, [...groups.map((_, at) => firstCells[at + 1] - firstCells[at]), 1], 0);
    return groups.map(({ length }, at) => ops.reshape(parts[at], [length * heads, this.depths[at], size]));
  }

  unpad(stacks: readonly Tensor[]): Tensor {
    const { ops, heads, cells } = this;
    const size = stacks[0].shape[2];
    const parts = stacks.map((stack) => ops.reshape(stack, [stack.shape[0] * stack.shape[1], size]));
    return ops.reshape(ops.gather(ops.concat([...parts, ops.zeros([1, size])], 0), cells), [
      cells.length / heads,
      heads * size,
    ]);
  }
}

function maskOf(
  ops: Ops,
  samples: readonly number[],
  options: AttentionOptions,
  queryDepth: number,
  width: number,
): Tensor {
  const { heads, isCausal, keys, queries } = options;
  const depth = isCausal ? queryDepth : 1;
  const mask = new Float32Array(samples.length * heads * depth * width);
  for (let row = 0; row * width < mask.length; row++) {
    const sample = samples[Math.floor(row / (heads * depth))];
    const visible = isCausal ? keys[sample] - queries[sample] + 1 + (row % depth) : keys[sample];
    mask.fill(MASKED_SCORE, row * width + visible, (row + 1) * width);
  }
  return ops.floats(mask, [samples.length * heads, depth, width]);
}

function askingSamples({ queries }: Spans): number[] {
  return [...queries.keys()].filter((sample) => queries[sample] > 0);
}

export function attend(ops: Ops, q: Tensor, k: Tensor, v: Tensor, options: AttentionOptions): Attended {
  const { heads, scale } = options;
  const groups = paddingGroups(askingSamples(options), options.keys);
  const [ofQueries, ofKeys] = [options.queries, options.keys].map((sizes) => new Stacks(ops, groups, sizes, heads));
  const [queries, keys] = [ofQueries.pad(ops.multiply(q, scale)), ofKeys.pad(k)];
  const values = v === k ? keys : ofKeys.pad(v);
  const shares = groups.map((samples, at) => {
    const mask = maskOf(ops, samples, options, ofQueries.depths[at], ofKeys.depths[at]);
    return ops.softmax(ops.add(ops.matMul(queries[at], keys[at], "b"), mask));
  });

  function backward(dy: Tensor): (Tensor | undefined)[] {
    const dOutputs = ofQueries.pad(dy);
    const dScores = shares.map((own, at) => {
      const dShares = ops.matMul(dOutputs[at], values[at], "b");
      return ops.multiply(own, ops.subtract(dShares, ops.sum(ops.multiply(dShares, own), 2)));
    });
    const dq = ops.multiply(ofQueries.unpad(dScores.map((own, at) => ops.matMul(own, keys[at]))), scale);
    const dKeys = dScores.map((own, at) => ops.matMul(own, queries[at], "a"));
    const dValues = shares.map((own, at) => ops.matMul(own, dOutputs[at], "a"));
    if (v !== k) return [dq, ofKeys.unpad(dKeys), ofKeys.unpad(dValues)];
    return [dq, ofKeys.unpad(dKeys.map((own, at) => ops.add(own, dValues[at])))];
  }

  async function weights(): Promise<Float32Array[]> {
    const bySample = options.keys.map((): Float32Array[] => []);
    for (const [group, samples] of groups.entries()) {
      const [cells, depth, width] = [await ops.read(shares[group]), ofQueries.depths[group], ofKeys.depths[group]];
      for (const [at, sample] of samples.entries()) {
        bySample[sample] = Array.from({ length: options.queries[sample] }, (_, query) => {
          const mean = new Float32Array(options.keys[sample]);
          for (let head = 0; head < heads; head++)
            for (const key of mean.keys())
              mean[key] += cells[((at * heads + head) * depth + query) * width + key] / heads;
          return mean;
        });
      }
    }
    return bySample.flat();
  }

  return { output: ofQueries.unpad(shares.map((own, at) => ops.matMul(own, values[at]))), backward, weights };
}

export function scores(ops: Ops, q: Tensor, k: Tensor, spans: Spans): Differentiable {
  const [samples, width] = [askingSamples(spans), Math.max(...spans.keys)];
  const [ofQueries, ofKeys] = [
    new Stacks(ops, [samples], spans.queries, 1),
    new Stacks(ops, [samples], spans.keys, 1, width),
  ];
  const [[queries], [keys]] = [ofQueries.pad(q), ofKeys.pad(k)];
  const mask = maskOf(ops, samples, { ...spans, heads: 1, scale: 1 }, 1, width);
  return {
    output: ofQueries.unpad([ops.add(ops.matMul(queries, keys, "b"), mask)]),
    backward(dy) {
      const [dScores] = ofQueries.pad(dy);
      return [ofQueries.unpad([ops.matMul(dScores, keys)]), ofKeys.unpad([ops.matMul(dScores, queries, "a")])];
    },
  };
}
