import type { Random } from "../core/random.js";
import type { OptionShape, OptionsOf, StepConfig } from "../core/step.js";
import type { DecodedSample } from "../dataset/storage.js";
import type { DecoderLayers } from "./heads/decoder-layers.js";
import type { Encoding } from "./heads/head.js";
import type { CopySource } from "./heads/offers.js";
import type { ModelStep } from "./model-kind.js";
import type { Graph } from "./nn/graph.js";
import type { BatchLayout } from "./nn/layout.js";
import type { WeightSpecs } from "./nn/weight-specs.js";
import type { Vocabulary } from "./words/vocabulary.js";

export interface NetworkContext<Shape extends OptionShape = OptionShape> {
  readonly options: OptionsOf<Shape>;
  readonly vocabularies: Readonly<Record<string, Vocabulary>>;
  /** The storage that the training data had. */
  readonly storage: StepConfig;
}

/** The part of a sample that a model reads. */
export interface Selection<Item> {
  /** Never empty. */
  readonly items: readonly Item[];
  /** Each item's index among the sample's contexts, nodes or words. A filler, as for an empty sample, has -1. */
  readonly places: ArrayLike<number>;
}

/**
 * A network's encoder, which turns samples into vectors. A head turns those into labels. A worker thread runs `select`
 * and `pack`, so `Packed` must be plain data, and only `encode` may touch a tensor.
 */
export interface Architecture<
  Shape extends OptionShape = OptionShape,
  Item = unknown,
  Packed = unknown,
> extends ModelStep<Shape> {
  /** Whether `encode` gives a summary, from which a decoder can write a label word by word. */
  readonly hasSummary: boolean;
  /** By default an LSTM with attention. */
  decoder?(context: NetworkContext<Shape>): DecoderLayers;
  /** For `copy`: the words that a sample's items offer, and the vocabulary that they belong to. */
  readonly copying?: {
    readonly vocabulary: string;
    sourcesOf(items: readonly Item[], options: OptionsOf<Shape>): CopySource[];
  };
  /** With a decoder, a sample's vector also has the mean embedding of these: all its words, read or not. */
  readonly vectorWords?: {
    readonly table: string;
    idsOf(sample: DecodedSample, context: NetworkContext<Shape>): number[];
  };
  /** The greatest size of each vocabulary, by its name. */
  vocabularyLimits(options: OptionsOf<Shape>): Record<string, number | null>;
  /** A sample's distinct words, for each vocabulary. */
  wordsOf(sample: DecodedSample, options: OptionsOf<Shape>): Record<string, Set<string>>;
  select(sample: DecodedSample, context: NetworkContext<Shape>, random: Random): Selection<Item>;
  pack(samples: readonly (readonly Item[])[], layout: BatchLayout, context: NetworkContext<Shape>): Packed;
  memorySize(options: OptionsOf<Shape>): number;
  weights(context: NetworkContext<Shape>): WeightSpecs;
  encode(graph: Graph, input: Packed, layout: BatchLayout, options: OptionsOf<Shape>): Encoding;
}

export function defineArchitecture<Shape extends OptionShape, Item, Packed>(
  architecture: Architecture<Shape, Item, Packed>,
): Architecture<Shape, Item, Packed> {
  return architecture;
}
