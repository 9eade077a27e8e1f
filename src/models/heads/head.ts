import type { Graph, Value } from "../nn/graph.js";
import type { Memory } from "../nn/memory.js";
import type { WeightSpecs } from "../nn/weight-specs.js";
import type { Offers } from "./offers.js";

/** What an encoder gives a head. */
export interface Encoding {
  readonly memory: Memory;
  /** A row a sample, as wide as the memory. Without it, a head can only pool the memory by attention. */
  readonly summary?: Value;
  /** For a decoder that copies. */
  readonly offers?: Offers;
}

export interface Candidate {
  /** Spelled as in a dataset, such as `get|name`. A saved model that writes text gives that. */
  readonly prediction: string;
  /** Its probability, or under retrieval its similarity. */
  readonly score: number;
}

export interface SearchOptions {
  /** How many candidates to give. */
  readonly top: number;
  /** How many partial labels a decoder keeps; 1 is greedy. It always keeps at least `top`. */
  readonly beam: number;
  readonly withAttention: boolean;
}

export const GREEDY: SearchOptions = { top: 1, beam: 1, withAttention: false };

export interface Ranking {
  /** The likeliest first. */
  readonly candidates: readonly Candidate[];
  /** Of every label, where the head picks among whole ones. */
  readonly probabilities?: Float32Array;
  /** The first candidate's weight on each item of the sample. */
  readonly attention?: Float32Array;
}

/** Of a given label. */
export interface Likelihood {
  /** Null for a label that the model does not have. */
  readonly logProbability: number | null;
  /** The model cannot write some of its words, and the probability is that of the others. */
  readonly isPartial?: boolean;
}

/** What turns a batch's encoding into labels. Its results have a row for each sample. */
export interface Head {
  readonly weights: WeightSpecs;
  /**
   * Adds each label's negative log-probability, times its weight in `shares`, to the graph's loss. It does so
   * before it first waits, so `backward` may follow at once.
   */
  score(graph: Graph, encoding: Encoding, labels: readonly string[], shares: Float32Array): Promise<Likelihood[]>;
  rank(graph: Graph, encoding: Encoding, search: SearchOptions): Promise<Ranking[]>;
  vectors(graph: Graph, encoding: Encoding): Value;
}

// The least positive 32-bit float, below which a softmax gives zero.
const LEAST_PROBABILITY = 2 ** -149;

export function logOf(probability: number): number {
  return Math.log(Math.max(probability, LEAST_PROBABILITY));
}

const LEAST_ZEROS_WHEN_DIVERGED = 4;

/**
 * A softmax may round one hard sample's probability to zero, and its log is then clamped. If most of a training batch is
 * at zero, training has diverged, so the logs stay infinite and stop the run.
 */
export function logsOfTargets(probabilities: Float32Array, shares: Float32Array): number[] {
  const zeros = probabilities.filter((probability, row) => probability === 0 && shares[row] > 0).length;
  const hasDiverged = zeros >= Math.max(LEAST_ZEROS_WHEN_DIVERGED, probabilities.length / 2);
  return Array.from(probabilities, hasDiverged ? Math.log : logOf);
}

export function likeliest(labels: readonly string[], scores: Float32Array, count: number): Candidate[] {
  return greatest(scores, count).map((at) => ({ prediction: labels[at], score: scores[at] }));
}

/** The indices of the `count` greatest values from `first` on, the greatest first. */
export function greatest(values: Float32Array, count: number, first = 0): number[] {
  const places: number[] = [];
  let least = -Infinity;
  for (let place = first; place < values.length; place++) {
    if (values[place] <= least) continue;
    let at = Math.min(places.length, count - 1);
    for (; at > 0 && values[places[at - 1]] < values[place]; at--) places[at] = places[at - 1];
    places[at] = place;
    if (places.length === count) least = values[places[count - 1]];
  }
  return places;
}
