// What a model's folder holds. model.json (its card) and the vocabularies are written before training. Whatever changes
// after that lies in the header of the weights or of the checkpoint, so each save is one rename.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, systemMessageOf } from "../../core/errors.js";
import type { StepConfig } from "../../core/step.js";
import type { PairColumns } from "../../inputs/input.js";
import type { Settings } from "../../mine/settings/types.js";
import { sha256Of } from "../../runtime/hash.js";
import { DamagedRun } from "../../runtime/output/resume.js";
import type { TrainingConfig } from "../config.js";
import { hasClasses } from "../model.js";
import type { WordLists } from "../words/vocabulary.js";
import { readTensors, type Shapes, type TensorFile } from "./tensor-file.js";

/** The format that this release writes, and the newest that it reads. */
export const MODEL_FORMAT_VERSION = 5;

export const MODEL_FILES = {
  card: "model.json",
  vocabularies: "vocabularies.json",
  weights: "weights.safetensors",
  pretrainedWeights: "model.safetensors",
  checkpoint: "checkpoint.safetensors",
  examples: "examples.jsonl",
  fingerprints: "fingerprints.bin",
  log: "log.jsonl",
  curves: "curves.svg",
} as const;

/** Labels by the name of a metric. */
export type ConstantLabels = Readonly<Record<string, string>>;

interface CommonCard {
  readonly formatVersion: number;
  readonly config: TrainingConfig;
  /** Among the training samples. */
  readonly commonestLabel: string;
  /** The best constant answer under each metric that was searched. A classifier has none, nor formats 1 and 2. */
  readonly constantLabels?: ConstantLabels;
  /** The weight in the loss of each label that does not weigh 1. */
  readonly classWeights: Readonly<Record<string, number>>;
  /** The decoder writes no word twice in a label. */
  readonly forbidsRepeats?: boolean;
  /** Of a fine-tuned model: the files that transformers wrote. */
  readonly files?: readonly string[];
  readonly samples: { readonly train: number; readonly val: number };
  /** SHA-256 of vocabularies.json, examples.jsonl and fingerprints.bin, and of the data that the samples came from, unpacked. */
  readonly checksums: {
    readonly vocabularies: string;
    readonly examples?: string;
    /** Absent in formats 1 and 2, and for a model of a dataset of those formats. */
    readonly fingerprints?: string;
    readonly train: string;
    readonly val: string;
  };
}

/** The card of a model that was trained on a mined dataset. */
export interface MinedCard extends CommonCard {
  readonly versions: {
    readonly treemill: string;
    /** The dataset's MINING_REVISION. Formats 1 and 2 lack it. */
    readonly mining?: number;
    readonly parser: { readonly name: string; readonly version: string };
  };
  /** The dataset's config, with only the storage that the model read. It is a valid config but for input and output. */
  readonly mining: Omit<Settings, "gzip"> & { readonly storage: StepConfig };
  readonly language: string;
  readonly unit: "function" | "file";
}

/** The card of a model that was trained on pairs of texts. */
export interface PairsCard extends CommonCard {
  readonly versions: { readonly treemill: string };
  readonly unit: "pair";
  /** The columns that it was trained on. They are looked for first in any other table. */
  readonly columns: PairColumns;
}

/** model.json. */
export type ModelCard = MinedCard | PairsCard;

/** Whether a model's answers are plain text. Otherwise they are spelled as a dataset's labels, such as `get|name`. */
export function writesText(card: Pick<ModelCard, "unit" | "config">): boolean {
  return (card.unit === "pair" || card.config.reverse === true) && !hasClasses(card.config.task);
}

/** The baseline's answer under a metric. */
export function constantLabel({ constantLabels, commonestLabel }: ModelCard, metric: string): string {
  // CodeBLEU is too slow to search by, and half of it is BLEU.
  return constantLabels?.[metric === "codebleu" ? "bleu" : metric] ?? commonestLabel;
}

export function storageOf(card: ModelCard): StepConfig {
  return card.unit === "pair" ? { name: "tokens" } : card.mining.storage;
}

/** In the header of the weights. */
export interface WeightsMetadata {
  /** The epochs that had ended. */
  readonly epoch: number;
  readonly steps: number;
  /** On the validation samples. Null before the first epoch has ended. */
  readonly metrics: Readonly<Record<string, number | null>> | null;
}

export function damagedModel(folder: string, file: string, problem: string): DamagedRun {
  const fix =
    file === MODEL_FILES.checkpoint ? "Copy it again, or pass --force to start anew" : "Copy or train it again";
  return new DamagedRun(`The model ${folder} is damaged: ${file} ${problem}. ${fix}.`);
}

/** Turns a failure of `read` into a message about the file. */
export async function readModelFile<Content>(
  folder: string,
  file: string,
  read: (path: string) => Promise<Content>,
): Promise<Content> {
  try {
    return await read(join(folder, file));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") throw damagedModel(folder, file, "is missing");
    if (code || error instanceof SyntaxError)
      throw damagedModel(folder, file, `cannot be read: ${systemMessageOf(error)}`);
    throw damagedModel(folder, file, messageOf(error));
  }
}

export function readVocabularies(folder: string, card: ModelCard): Promise<WordLists> {
  return readModelFile(folder, MODEL_FILES.vocabularies, async (path) => {
    const bytes = await readFile(path);
    if (sha256Of([bytes]) !== card.checksums.vocabularies) throw new Error("has changed since it was saved");
    return JSON.parse(bytes.toString()) as WordLists;
  });
}

export function readWeights(folder: string, shapes: Shapes): Promise<TensorFile<WeightsMetadata>> {
  return readModelFile(folder, MODEL_FILES.weights, (path) => readTensors(path, shapes));
}
