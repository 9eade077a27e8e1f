import type { DecodedSample } from "../dataset/storage.js";
import type { Unseen } from "./unseen.js";
import type { Ranking, SearchOptions } from "./heads/head.js";

export interface PredictorRequest {
  readonly search?: SearchOptions;
  /** Asks for the log-probability of the batch's own labels. */
  readonly withLikelihood?: boolean;
  readonly withVectors?: boolean;
}

export interface PredictorOutput {
  readonly ranking?: Ranking;
  /** Null for a label that the model does not have. */
  readonly logProbability?: number | null;
  readonly vector?: Float32Array;
  readonly label: string;
  readonly places: ArrayLike<number>;
}

/** What a saved model runs: a network, or a search among the training samples. */
export interface Predictor {
  /** For classification. */
  readonly classes?: readonly string[];
  run(samples: readonly DecodedSample[], questions: PredictorRequest): Promise<PredictorOutput[]>;
  countUnseen(sample: DecodedSample, unseen: Unseen): void;
  canGive(label: string): boolean;
  dispose?(): void;
}
