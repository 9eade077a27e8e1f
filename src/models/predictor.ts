import type { DecodedSample } from "../dataset/storage.js";
import type { BackendOptions, Backend } from "./backends/registry.js";
import type { Likelihood, Ranking, SearchOptions } from "./heads/head.js";
import type { Unseen } from "./model.js";
import type { WeightsMetadata } from "./saved/model-files.js";

export interface PredictorRequest {
  readonly search?: SearchOptions;
  /** Asks for the log-probability of each sample's own label. */
  readonly withLikelihood?: boolean;
  readonly withVectors?: boolean;
}

export interface PredictorOutput extends Partial<Likelihood> {
  readonly ranking?: Ranking;
  readonly vector?: Float32Array;
  readonly label: string;
  /** Which contexts, nodes or words of the sample were read, in the order of the attention weights. */
  readonly places: ArrayLike<number>;
}

/** What a saved model runs: a network, a pretrained model in Python, or a search among the training samples. */
export interface Predictor {
  /** For classification. */
  readonly classes?: readonly string[];
  /** Whether a search's `beam` and `withAttention` do anything. */
  readonly hasBeam: boolean;
  readonly hasAttention: boolean;
  run(samples: readonly DecodedSample[], request: PredictorRequest): Promise<PredictorOutput[]>;
  /** For `search`: the vectors of labels, as queries. */
  embedLabels?(labels: readonly string[]): Promise<Float32Array[]>;
  countUnseen?(sample: DecodedSample, unseen: Unseen): void;
  close?(): Promise<void>;
}

export interface PredictorOptions extends BackendOptions {
  /** By default the best that is installed. */
  readonly backend?: string;
  /** Lets a fine-tuned model run the Python code that came with it. */
  readonly trustRemoteCode?: boolean;
}

export interface OpenedPredictor {
  readonly predictor: Predictor;
  readonly notes: WeightsMetadata;
  /** Null for a model that runs on none. */
  readonly backend: Backend | null;
  /** What such a model runs on. */
  readonly device?: string;
}
