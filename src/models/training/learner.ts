import { TreemillError } from "../../core/errors.js";
import type { PredictorOutput } from "../predictor.js";
import type { WeightsMetadata } from "../saved/model-files.js";
import type { RunState } from "./checkpoint.js";

/** A loss, a gradient or a weight is not finite. */
export class NotFinite extends TreemillError {}

export interface TrainingStep {
  /** In samples. */
  readonly size: number;
  /**
   * Returns the batch's mean loss, or throws NotFinite. `step` counts from 1. It calls `beforeUpdate` while
   * the weights are still those of the last step, so that they may be saved.
   */
  take(step: number, learningRate: number, beforeUpdate: () => Promise<void>): Promise<number>;
}

/** What the `Trainer` trains: one of treemill's networks, or a pretrained model in Python. */
export interface Learner {
  /** What it runs on, for the log. */
  readonly device: string;
  /** For classification. */
  readonly classes?: readonly string[];
  /** A step for each batch of lines. It may prepare some ahead. */
  steps(batches: Iterable<Int32Array>, epoch: number): Iterable<TrainingStep>;
  /** For the validation samples in order, some at a time: greedy answers with likelihoods, or a search's vectors. */
  validation(epoch: number): Iterable<Promise<PredictorOutput[]>>;
  /** For `search`: the vectors of labels, as queries. */
  readonly embedLabels?: (labels: readonly string[]) => Promise<Float32Array[]>;
  saveCheckpoint(state: RunState): Promise<void>;
  /** Makes the weights of the last checkpoint the model's. */
  saveWeights(notes: WeightsMetadata): Promise<void>;
}
