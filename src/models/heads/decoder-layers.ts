import type { Attention, Graph, Value } from "../nn/graph.js";
import type { WeightSpecs } from "../nn/weight-specs.js";
import type { Vocabulary } from "../words/vocabulary.js";
import type { Encoding } from "./head.js";

/** Labels so far, each with the words that it goes on by. A row is a word, and a label's rows follow one another. */
export interface LabelRows {
  /** For each label, which one of the last call it goes on from. In the first call, its sample. */
  readonly previous: readonly number[];
  /** Each label's number of rows. */
  readonly lengths: readonly number[];
  /** Each sample's number of rows. */
  readonly ofSamples: readonly number[];
}

/** What the layers remember of the words so far. */
export interface DecoderState {
  readonly values: readonly Value[];
  /** `inputs` has each row's embedding. `next` holds only where each label had one row. */
  advance(inputs: Value, rows: LabelRows): { features: Value; attention: Attention; next: DecoderState };
}

/** The part of a decoder that turns the words so far into the features from which the next is predicted. */
export interface DecoderLayers {
  readonly weights: WeightSpecs;
  /** The table that embeds a word has a row for each of this vocabulary, and a last one for the start of a label. */
  readonly table: string;
  readonly vocabulary: Vocabulary;
  readonly inputSize: number;
  readonly featureSize: number;
  start(graph: Graph, encoding: Encoding): DecoderState;
}
