import type { Backend } from "../backends/registry.js";
import type { TrainingConfig } from "../config.js";
import type { Unseen } from "../model.js";
import type { Verdict } from "../verdict.js";

export interface TrainingProgress {
  /** `copies`, for a validation share, and `vocabularies` come first, in epoch 0. `vectors` is all the epochs of word2vec together. */
  readonly phase: "copies" | "vocabularies" | "vectors" | "train" | "validate";
  readonly epoch: number;
  /** Counted in samples. */
  readonly done: number;
  readonly total: number;
  /** The mean of the epoch so far. */
  readonly loss?: number;
}

/** What is known before the first step. */
export interface TrainingStart {
  readonly config: TrainingConfig;
  /** Only treemill's networks have one. */
  readonly backend: Backend | null;
  /** What a pretrained model runs on. */
  readonly device?: string;
  readonly samples: { readonly train: number; readonly val: number };
  readonly parameters: number;
  readonly vocabularySizes: Readonly<Record<string, number>>;
  /** In the validation samples. */
  readonly unseen: Unseen;
  /** Whether the run is saved as it goes. Otherwise a stop loses it. */
  readonly hasCheckpoints: boolean;
  /** The steps that a resumed run had taken. */
  readonly resumedAfter: number | null;
}

/** A line of log.jsonl. */
export interface EpochRecord {
  /** From 1. */
  readonly epoch: number;
  /** Null for retrieval. */
  readonly trainLoss: number | null;
  /** Over the words or whole labels that the model knows. Null if it knows none of them. */
  readonly valLoss: number | null;
  /** On the validation samples, from 0 to 100. */
  readonly metrics: Readonly<Record<string, number | null>>;
  /** The value of the metric that decides which weights are kept. */
  readonly score: number;
  /** Absent without validation samples, and for an epoch that 0.1.0 trained. */
  readonly verdict?: Verdict;
  /** Better than every epoch before it. */
  readonly isBest: boolean;
  /** The highest of the epoch. */
  readonly learningRate: number;
  /** Of the epoch, including validation. */
  readonly seconds: number;
  /** In training, without validation. */
  readonly samplesPerSecond: number;
  readonly backend: string;
}

export interface TrainingEvents {
  readonly onStart?: (start: TrainingStart) => void;
  readonly onProgress?: (progress: TrainingProgress) => void;
  readonly onEpoch?: (record: EpochRecord) => void;
  readonly onNotice?: (message: string) => void;
  readonly onWarning?: (message: string) => void;
  /** Stops the run after the step under way, and saves it for `resume`. */
  readonly signal?: AbortSignal;
}
