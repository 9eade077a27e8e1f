import type { Graph, Value } from "./graph.js";
import type { PaddingGroup, BatchLayout } from "./layout.js";

// Softmax gives padding a weight of exactly zero.
const PADDING_SCORE = -1e9;

export interface Attention {
  /** A row a query. */
  readonly context: Value;
  /** For each query, its weight on each item of its sample. */
  weights(): Promise<Float32Array[]>;
}

/** What attention reads: a vector for each path context, node or word of each sample in a batch. */
export class Memory {
  private readonly blocks: readonly Value[];
  private readonly masks: readonly Value[];
  private readonly size: number;

  /** `slots` has a row for each slot of the layout. What padding holds does not matter. */
  constructor(
    private readonly graph: Graph,
    private readonly layout: BatchLayout,
    slots: Value,
  ) {
    const { groups } = layout;
    this.size = slots.tensor.shape[1];
    const heights = groups.map(({ count, width }) => count * width);
    this.blocks = graph
      .split(slots, heights, 0)
      .map((block, at) => graph.reshape(block, [groups[at].count, groups[at].width, this.size]));
    this.masks = groups.map((group) => this.perSlot(group, () => 0, PADDING_SCORE));
  }

  /** A row a sample. */
  mean(): Value {
    const { graph } = this;
    const means = this.layout.groups.map((group, at) => {
      const shares = this.perSlot(group, (size) => 1 / size, 0);
      return graph.reshape(graph.matMul(shares, this.blocks[at]), [group.count, this.size]);
    });
    return graph.concat(means, 0);
  }

  /** Dot-product attention. Query N is row `rows[N]` of `queries`, or else row N, and belongs to sample `owners[N]`. */
  attend(queries: Value, owners: Int32Array, rows?: Int32Array): Attention {
    const { graph, layout, size } = this;
    const queriesOf = layout.sizes.map((): number[] => []);
    owners.forEach((sample, query) => queriesOf[sample].push(query));

    // Within a group, every sample is padded to the same number of queries.
    const cellOf = new Int32Array(owners.length);
    let cells = 0;
    const parts = layout.groups.flatMap(({ first, count }, at) => {
      const own = queriesOf.slice(first, first + count);
      const depth = Math.max(...own.map(({ length }) => length));
      if (depth === 0) return [];
      const padded = new Int32Array(count * depth);
      const firstCell = cells;
      for (const [sample, list] of own.entries()) {
        for (const [position, query] of list.entries()) {
          padded[sample * depth + position] = rows?.[query] ?? query;
          cellOf[query] = firstCell + sample * depth + position;
        }
      }
      cells += padded.length;
      const stacked = graph.reshape(graph.gather(queries, padded), [count, depth, size]);
      const shares = graph.softmax(graph.add(graph.matMul(stacked, this.blocks[at], true), this.masks[at]));
      const contexts = graph.reshape(graph.matMul(shares, this.blocks[at]), [padded.length, size]);
      return { contexts, shares, queries: own.flat(), firstCell };
    });

    const contexts = parts.map((part) => part.contexts);
    return {
      context: graph.gather(graph.concat(contexts, 0), cellOf),
      async weights() {
        const weights: Float32Array[] = [];
        for (const { shares, queries, firstCell } of parts) {
          const ofCells = await graph.readRows(shares);
          for (const query of queries) {
            weights[query] = ofCells[cellOf[query] - firstCell].subarray(0, layout.sizes[owners[query]]);
          }
        }
        return weights;
      },
    };
  }

  /** Attention with one learned query for every sample, as in code2vec. */
  pool(weight: string): Attention {
    const samples = Int32Array.from(this.layout.sizes.keys());
    return this.attend(this.graph.weight(weight), samples, new Int32Array(samples.length));
  }

  private perSlot({ first, count, width }: PaddingGroup, ofItem: (size: number) => number, ofPadding: number): Value {
    const values = new Float32Array(count * width).fill(ofPadding);
    for (let sample = 0; sample < count; sample++) {
      const size = this.layout.sizes[first + sample];
      values.fill(ofItem(size), sample * width, sample * width + size);
    }
    return this.graph.constant(values, [count, 1, width]);
  }
}
