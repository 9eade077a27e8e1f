import type { Sample } from "../dataset/sample.js";
import type { DecodedSample, StoredContext } from "../dataset/storage.js";
import type { Range } from "../tree/positions.js";
import type { Candidate } from "./heads/head.js";

/** Text, or source code of which the first sample counts; or a sample from `show`; or one read from a dataset. */
export type ModelInput = string | Sample | DecodedSample;

export interface PredictOptions {
  /** How many candidates to give. By default 1. */
  readonly top?: number;
  /** How many partial labels a decoder keeps. By default the model's own, or `top`; 1 is greedy. */
  readonly beam?: number;
  /** How many of the contexts or nodes most attended to to give. By default none. */
  readonly attended?: number;
  /** A label for each input, spelled as the model answers. One that the model cannot give has a probability of 0. */
  readonly targets?: readonly string[];
}

/** A path context, a node or a word. */
export interface Attended {
  /** Its share of the attention, from 0 to 1. */
  readonly weight: number;
  readonly context?: StoredContext;
  readonly node?: { readonly typeLabel: string; readonly token: string };
  readonly word?: string;
  /** Of a context's two ends, or of the node. A sample from a dataset has none. */
  readonly ranges?: readonly Range[];
}

/** The likeliest candidate, and what else was asked for. */
export interface Prediction extends Candidate {
  /** The likeliest first. */
  readonly candidates: readonly Candidate[];
  /** For classification: of each of the model's `classes`. */
  readonly probabilities?: Float32Array;
  readonly targetScore?: number;
  readonly attended?: readonly Attended[];
}

/** What every experiment asks of a model. An answer does not depend on the other inputs. */
export interface Model {
  /** What it is and what it runs on, for messages. */
  readonly description: string;
  /** For classification. */
  readonly classes?: readonly string[];
  predict(inputs: readonly ModelInput[], options?: PredictOptions): Promise<Prediction[]>;
  embed(inputs: readonly ModelInput[]): Promise<Float32Array[]>;
  close(): Promise<void>;
}
