import type { Random } from "../core/random.js";
import type { OptionShape, OptionsOf, Step, StepConfig } from "../core/step.js";
import type { DecodedSample } from "../dataset/storage.js";
import type { Graph, Value } from "./nn/graph.js";
import type { BatchLayout } from "./nn/layout.js";
import type { Recurrence } from "./nn/lstm.js";
import type { Memory } from "./nn/memory.js";
import type { WeightSpecs } from "./nn/weight-specs.js";
import type { Vocabularies } from "./words/vocabulary.js";

export interface NetworkContext<Shape extends OptionShape = OptionShape> {
  readonly options: OptionsOf<Shape>;
  readonly vocabularies: Vocabularies;
  /** The storage that the training data had. */
  readonly storage: StepConfig;
}

/** The part of a sample that a model reads. */
export interface Selection<Item> {
  /** Never empty. */
  readonly items: readonly Item[];
  /** Each item's place among the sample's contexts or nodes; -1 for one that stands in where it has none. */
  readonly places: ArrayLike<number>;
}

export interface Encoding {
  readonly memory: Memory;
  /** A row a sample, as wide as the memory. A model without one is summed up by its attention. */
  readonly summary?: Value;
}

/** What `train` needs to know of any model. */
export interface ModelKind<Shape extends OptionShape = OptionShape> extends Step<Shape> {
  /** Those that it can read, the best first. */
  readonly storages: readonly string[];
  /** Its own defaults for the keys that every model has. */
  readonly defaults?: Readonly<Record<string, unknown>>;
  /** The defaults of `size: small`. */
  readonly small: Readonly<Record<string, unknown>>;
}

/**
 * A kind of network: how samples become vectors. A head turns those into labels. `Packed` is a batch's input as plain
 * data, which a worker makes, so only `encode` may touch a tensor.
 */
export interface Architecture<
  Shape extends OptionShape = OptionShape,
  Item = unknown,
  Packed = unknown,
> extends ModelKind<Shape> {
  /** Whether it has a summary, from which a decoder can write a label word by word. */
  readonly hasSummary: boolean;
  /** The decoder's. By default an LSTM. */
  readonly recurrence?: Recurrence;
  /** The most words of each vocabulary, by its name. */
  vocabularyLimits(options: OptionsOf<Shape>): Record<string, number | null>;
  /** A sample's distinct words, for each vocabulary. */
  wordsOf(sample: DecodedSample, options: OptionsOf<Shape>): Record<string, Set<string>>;
  select(sample: DecodedSample, setting: NetworkContext<Shape>, random: Random): Selection<Item>;
  pack(samples: readonly (readonly Item[])[], layout: BatchLayout, setting: NetworkContext<Shape>): Packed;
  memorySize(options: OptionsOf<Shape>): number;
  weights(setting: NetworkContext<Shape>): WeightSpecs;
  encode(graph: Graph, input: Packed, layout: BatchLayout, options: OptionsOf<Shape>): Encoding;
}

export function defineArchitecture<Shape extends OptionShape, Item, Packed>(
  architecture: Architecture<Shape, Item, Packed>,
): Architecture<Shape, Item, Packed> {
  return architecture;
}
