// Copying as in "Incorporating Copying Mechanism in Sequence-to-Sequence Learning", by Gu, Lu, Li and Li: one softmax
// covers the vocabulary and the input's words, and the next step reads the places that its word may have come from.
import type { Graph, Value } from "../nn/graph.js";
import { layOut } from "../nn/layout.js";
import type { Memory } from "../nn/memory.js";
import { matrix, type WeightSpecs } from "../nn/weight-specs.js";
import type { DecoderLayers } from "./decoder-layers.js";
import { PLACES, type Offers } from "./offers.js";

export function copyWeights({ inputSize, featureSize }: DecoderLayers, memorySize: number): WeightSpecs {
  return {
    "copy.memory": matrix(memorySize, featureSize),
    "copy.word": matrix(inputSize, featureSize),
    "copy.previous": matrix(inputSize, featureSize),
    "copy.place": matrix(PLACES, featureSize),
    "copy.read": matrix(featureSize, inputSize),
  };
}

/** Scores a batch's offers. */
export class Copier {
  /** For each sample, its offers of each word, counted from its first. */
  readonly offersOf: readonly ReadonlyMap<string, readonly number[]>[];
  private readonly starts: readonly number[];
  private readonly keys: Value;

  constructor(
    private readonly graph: Graph,
    { table, vocabulary }: DecoderLayers,
    memory: Memory,
    private readonly offers: Offers,
  ) {
    const { counts, distinctWords, words } = offers;
    this.starts = layOut(counts).starts;
    this.offersOf = counts.map((count, sample) => {
      const byWord = new Map<string, number[]>();
      for (let offer = 0; offer < count; offer++) {
        const word = distinctWords[words[this.starts[sample] + offer]];
        if (!byWord.get(word)?.push(offer)) byWord.set(word, [offer]);
      }
      // It stands in for an input with no words.
      byWord.delete("");
      return byWord;
    });

    const sources = graph.segmentMean(graph.gather(memory.slots, offers.slots), offers.owners, offers.sourceCount);
    const ids = Int32Array.from(distinctWords, (word) => vocabulary.idOf(word));
    const embedded = graph.lookup(table, ids);
    this.keys = graph.add(
      { value: graph.linear(sources, "copy.memory"), rows: offers.sources },
      { value: graph.linear(embedded, "copy.word"), rows: words },
      { value: graph.linear(embedded, "copy.previous"), rows: offers.previous },
      { value: graph.weight("copy.place"), rows: offers.places },
    );
  }

  /** A column for each offer of a row's sample. `counts` has each sample's number of rows. */
  logits(features: Value, counts: readonly number[]): Value {
    const { graph } = this;
    const queries = graph.add({ value: features, factor: features.tensor.shape[1] ** -0.5 });
    return graph.scores(queries, this.keys, { queries: counts, keys: this.offers.counts });
  }

  /** Adds to each row's embedding the mean key of the offers of its word. */
  read(embedded: Value, rows: readonly { sample: number; word?: string }[]): Value {
    const { graph } = this;
    const [offers, owners]: number[][] = [[], []];
    for (const [row, { sample, word = "" }] of rows.entries()) {
      for (const offer of this.offersOf[sample].get(word) ?? []) {
        offers.push(this.starts[sample] + offer);
        owners.push(row);
      }
    }
    if (offers.length === 0) return embedded;
    const keys = graph.segmentMean(
      graph.gather(this.keys, Int32Array.from(offers)),
      Int32Array.from(owners),
      rows.length,
    );
    return graph.add(embedded, graph.linear(keys, "copy.read"));
  }
}
