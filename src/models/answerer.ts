import type { LazySample } from "../dataset/storage.js";
import type { Unseen } from "./blueprint.js";
import type { Guess, Search } from "./heads/head.js";

export interface Questions {
  readonly search?: Search;
  /** Asks for the log-probability of the batch's own labels. */
  readonly withLikelihood?: boolean;
  readonly withVectors?: boolean;
}

export interface Answer {
  readonly guess?: Guess;
  /** Null for a label that the model does not have. */
  readonly logProbability?: number | null;
  readonly vector?: Float32Array;
  readonly label: string;
  readonly places: ArrayLike<number>;
}

/** What a saved model runs: a network, or a search among the training samples. */
export interface Answerer {
  /** For classification. */
  readonly classes?: readonly string[];
  answer(samples: readonly LazySample[], questions: Questions): Promise<Answer[]>;
  countUnseen(sample: LazySample, unseen: Unseen): void;
  canGive(label: string): boolean;
  dispose?(): void;
}
