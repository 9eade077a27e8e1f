import type { Attention, Graph, Value } from "./graph.js";
import { ownersOf, type BatchLayout } from "./layout.js";

/** What attention reads: a vector for each path context, node or word of each sample in a batch. */
export class Memory {
  constructor(
    private readonly graph: Graph,
    readonly layout: BatchLayout,
    readonly slots: Value,
  ) {}

  /** A row a sample. */
  mean(): Value {
    const { sizes } = this.layout;
    return this.graph.segmentMean(this.slots, ownersOf(sizes), sizes.length);
  }

  /** Dot-product attention. The first `counts[0]` queries are of the first sample, and so on. */
  attend(queries: Value, counts: readonly number[], scale: number): Attention {
    return this.graph.attend(queries, this.slots, this.slots, {
      queries: counts,
      keys: this.layout.sizes,
      heads: 1,
      scale,
    });
  }

  /** Attention with one learned query for every sample, as in code2vec. */
  pool(weight: string, scale: number): Attention {
    const { graph, layout } = this;
    const counts = layout.sizes.map(() => 1);
    return this.attend(graph.gather(graph.weight(weight), new Int32Array(counts.length)), counts, scale);
  }
}
