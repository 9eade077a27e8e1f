// What `evaluate` takes and gives.
import type { Holdout } from "../dataset/sample.js";
import type { Unseen } from "../models/model.js";
import type { Figures, Scores } from "../models/scoring.js";
import type { Verdict } from "../models/verdict.js";
import type { Baseline } from "./baseline.js";
import type { DataOptions } from "./example.js";
import type { Group, GroupScores } from "./groups.js";

export interface EvaluateOptions extends DataOptions {
  /** By default those that suit the task. Classification always gives accuracy, macro-f1, mcc, auc and pr-auc. */
  readonly metrics?: readonly string[];
  /** By default the model's own, or 1, which is greedy. */
  readonly beam?: number;
  /** Called with each as it comes, so that a model's failure loses none. `isText` tells a text from a label. */
  readonly onPrediction?: (prediction: SamplePrediction, isText: boolean) => void;
  /** `total` is not known for source. */
  readonly onProgress?: (progress: { readonly done: number; readonly total?: number }) => void;
}

export interface SamplePrediction {
  readonly id: string;
  readonly reference: string;
  /** Where the data has several references a sample: all of this one's. */
  readonly references?: readonly string[];
  readonly prediction: string;
  /** The prediction's probability. In a search, the prediction is the nearest sample's label, and this its cosine. */
  readonly score: number;
  /** In a search: the place of the first right sample, from 1, and the ids of the ten nearest. */
  readonly rank?: number;
  readonly nearest?: readonly string[];
  /** For classification: of each of the model's classes, up to 100 million numbers in all. */
  readonly probabilities?: Float32Array;
  /** Present if the model trained on this sample's code. */
  readonly isTrainedOn?: true;
  /** With `by`. */
  readonly group?: Group;
}

export interface Evaluation extends Scores {
  readonly holdout: Holdout;
  readonly samples: number;
  /** For a model that treemill trained. */
  readonly baseline?: Baseline;
  /** For a search: what a random order is expected to score. */
  readonly chance?: Figures;
  /** What the inputs score as answers. Present where the verdict has `unchangedInput`. */
  readonly unchangedInput?: Figures;
  /** Whether the model has collapsed, and whether it beats the baseline. */
  readonly verdict: Verdict;
  /** Absent where the model or the data has no fingerprints. */
  readonly trainedOn?: {
    /** How many of the samples the model trained on. */
    readonly samples: number;
    /** Of the other samples. Null if there are none. */
    readonly metricsWithout: Figures | null;
  };
  /** With `by`: the scores of each value of that column, the largest group first. */
  readonly groups?: readonly GroupScores[];
  readonly unseen?: Unseen;
  /** In the order of the samples. */
  readonly predictions: readonly SamplePrediction[];
}
