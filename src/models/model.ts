import type { StepConfig } from "../core/step.js";
import type { Sample } from "../dataset/sample.js";
import type { DecodedSample, StoredContext } from "../dataset/storage.js";
import type { PairColumns } from "../inputs/input.js";
import type { Settings } from "../mine/settings/types.js";
import type { Range } from "../tree/positions.js";
import type { Backend } from "./backends/registry.js";
import type { Candidate } from "./heads/head.js";

/** Two texts that are classified together, such as functions that may be clones. */
export type TextPair = readonly [string, string];

/** Text, or source code of which the first sample counts; a pair; a sample from `show`; or one read from a dataset. */
export type ModelInput = string | TextPair | Sample | DecodedSample;

export const isTextPair = (input: ModelInput): input is TextPair => Array.isArray(input);

export interface PredictOptions {
  /** How many candidates to give. By default 1. */
  readonly top?: number;
  /** How many partial labels a decoder keeps. By default the model's own, or `top`; 1 is greedy. */
  readonly beam?: number;
  /** How many of the contexts or nodes most attended to to give. By default none. */
  readonly attended?: number;
  /** How many source lines to give, by their share of the attention. By default none. */
  readonly lines?: number;
  /** A label for each input, spelled as the model answers. One that the model cannot give has a probability of 0. */
  readonly targets?: readonly string[];
  /** For each input, a key of the example that it was made from. A model that answers from the data leaves that one out. */
  readonly origins?: readonly string[];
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

export interface WeighedLine {
  /** From 1. */
  readonly line: number;
  /** Its share of the attention, from 0 to 1. */
  readonly weight: number;
}

/** The likeliest candidate, and what else was asked for. */
export interface Prediction extends Candidate {
  /** The likeliest first. */
  readonly candidates: readonly Candidate[];
  /** For classification: of each of the model's `classes`. */
  readonly probabilities?: Float32Array;
  readonly targetScore?: number;
  readonly attended?: readonly Attended[];
  /** The heaviest first. Of the samples of a dataset, only a graph has lines. */
  readonly lines?: readonly WeighedLine[];
}

/** The tasks whose answers are labels or texts. */
export const answerTasks = ["generation", "classification"] as const;
/** In `search`, a label is a query for its sample. In `clone-search`, a sample is a query for the others of its class. */
export const modelTasks = [...answerTasks, "search", "clone-search"] as const;
export type ModelTask = (typeof modelTasks)[number];

/** Whether the task is done by comparing vectors. */
export function isSearch(task: ModelTask | undefined): boolean {
  return task === "search" || task === "clone-search";
}

export function hasClasses(task: ModelTask | undefined): boolean {
  return task === "classification" || task === "clone-search";
}

/** How the samples that a model reads are mined. */
export interface MinedInput {
  readonly mining: Omit<Settings, "gzip"> & { readonly storage: StepConfig };
  readonly language: string;
  readonly unit: "function" | "file";
  readonly parserVersion: string;
  /** The MINING_REVISION of its training data. Absent means 1. */
  readonly miningRevision?: number;
  /** The storages that it can read from a dataset, the preferred one first. */
  readonly storages: readonly string[];
  /** It takes only a sample's `code`, so any storage that keeps that will do. */
  readonly readsCode?: boolean;
}

/** What a model that was trained on pairs of texts expects of a table. */
export interface TextInput {
  /** Those of its training table, which are looked for first. With `second`, it reads pairs. */
  readonly columns?: PairColumns;
  /** It reads the references, and answers with the inputs. */
  readonly reverse: boolean;
}

/** How much of some samples is unknown to a model. A word counts once for each sample that has it. */
export interface Unseen {
  words: number;
  unseenWords: number;
  labels: number;
  /** The model lacks the label, or a word of it. */
  unseenLabels: number;
}

export function noneUnseen(): Unseen {
  return { words: 0, unseenWords: 0, labels: 0, unseenLabels: 0 };
}

export interface TrainingFacts {
  /** The best constant answer to the training samples under a metric, spelled as the model answers. */
  constantAnswer(metric: string): string;
  /** SHA-256 of the training samples. */
  readonly checksum: string;
  /** Whether a training sample has this fingerprint. Absent where the model has none. */
  readonly hasFingerprint?: (fingerprint: string) => boolean;
  /** Adds the words of an input, and its label, to `unseen`. Absent where a tokenizer can spell any word. */
  countUnseen?(input: ModelInput, label: string, unseen: Unseen): void;
}

/**
 * All that `evaluate`, `predict`, `embed`, `reduce` and `attack` know of a model. One that declares nothing optional
 * reads text and writes text. An answer must not depend on the other inputs.
 */
export interface Model {
  /** What it is and what it runs on, for messages. */
  readonly description: string;
  /** By default classification if it has `classes`, and otherwise what the data says. */
  readonly task?: ModelTask;
  /** For classification. */
  readonly classes?: readonly string[];
  readonly reads?: { readonly samples?: MinedInput; readonly text?: TextInput };
  /** `labels` are spelled as in a dataset, such as `get|name`. */
  readonly writes?: "labels" | "text";
  /** Whether `predict` heeds the option `beam`, and the options `attended` and `lines`. */
  readonly hasBeam?: boolean;
  readonly hasAttention?: boolean;
  /** How many inputs to give it in one call. If a call fails, none of its answers is kept. By default 32. */
  readonly inputsAtOnce?: number;
  /** These four are known of a model that treemill trained. */
  readonly name?: string;
  readonly backend?: Backend | null;
  readonly training?: TrainingFacts;
  /** No output may replace them. */
  readonly files?: readonly string[];
  predict(inputs: readonly ModelInput[], options?: PredictOptions): Promise<Prediction[]>;
  embed(inputs: readonly ModelInput[]): Promise<Float32Array[]>;
  /** For `search`: the vectors of texts that are not code. By default `embed` gives them. */
  embedQueries?(texts: readonly string[]): Promise<Float32Array[]>;
  close(): Promise<void>;
}
