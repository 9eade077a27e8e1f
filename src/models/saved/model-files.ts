// What a model's folder holds, and how it is read. model.json and the vocabularies are written once, before training.
// Whatever changes after that lies in the header of the weights or of the checkpoint, so each save is one rename.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { open, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { messageOf, systemMessageOf, TreemillError } from "../../core/errors.js";
import type { StepConfig } from "../../core/step.js";
import { MANIFEST_FILE } from "../../dataset/manifest.js";
import type { Settings } from "../../mine/settings/types.js";
import type { PairColumns } from "../../inputs/input.js";
import { NetworkSpec } from "../network-spec.js";
import { resolveTrainingConfig, type TrainingConfig } from "../config.js";
import type { WeightValues } from "../nn/weight-specs.js";
import type { IndexEntry } from "../retrieval/retriever.js";
import type { WordLists } from "../words/vocabulary.js";
import { readTensors, type Shapes } from "./tensor-file.js";

/** The newest that this release reads. Only the models on tokens need it; the others are written as version 1. */
export const MODEL_FORMAT_VERSION = 2;

export const MODEL_FILES = {
  card: "model.json",
  vocabularies: "vocabularies.json",
  weights: "weights.safetensors",
  checkpoint: "checkpoint.safetensors",
  examples: "examples.jsonl",
  log: "log.jsonl",
  curves: "curves.svg",
} as const;

interface CommonCard {
  readonly formatVersion: number;
  readonly config: TrainingConfig;
  /** In the training samples. Always answering it is the baseline. */
  readonly commonestLabel: string;
  /** The weight in the loss of each label that does not weigh 1. */
  readonly classWeights: Readonly<Record<string, number>>;
  readonly samples: { readonly train: number; readonly val: number };
  /** SHA-256 of vocabularies.json, of examples.jsonl, and of the data that the samples came from, unpacked. */
  readonly checksums: {
    readonly vocabularies: string;
    readonly examples?: string;
    readonly train: string;
    readonly val: string;
  };
}

/** Of a model that was trained on a mined dataset. */
export interface MinedCard extends CommonCard {
  readonly versions: {
    readonly treemill: string;
    readonly parser: { readonly name: string; readonly version: string };
  };
  /** The dataset's own, with only the storage that the model read. It is a valid config but for input and output. */
  readonly mining: Omit<Settings, "gzip"> & { readonly storage: StepConfig };
  readonly language: string;
  readonly unit: "function" | "file";
}

/** Of one that was trained on pairs of texts. */
export interface PairsCard extends CommonCard {
  readonly versions: { readonly treemill: string };
  readonly unit: "pair";
  /** Those of its table, which are looked for first in any other. */
  readonly columns: PairColumns;
}

/** model.json. */
export type ModelCard = MinedCard | PairsCard;

/** Such a model takes text as it is, and mines nothing. */
export function readsText(card: ModelCard): boolean {
  return card.unit === "pair" || card.config.reverse === true;
}

/** Otherwise its answers are spelled as a dataset's labels. */
export function writesText(card: ModelCard): boolean {
  return readsText(card) && card.config.task === "generation";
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

const named = z.looseObject({ name: z.string() });
const commonSchema = z.looseObject({
  config: named,
  commonestLabel: z.string(),
  checksums: z.looseObject({ vocabularies: z.string() }),
});
const cardSchema = z.discriminatedUnion("unit", [
  commonSchema.extend({
    versions: z.looseObject({ parser: named }),
    mining: z.looseObject({ parser: named, label: named, storage: named }),
    language: z.string(),
    unit: z.enum(["function", "file"]),
  }),
  commonSchema.extend({ unit: z.literal("pair"), columns: z.record(z.string(), z.string()) }),
]);

export function sha256Of(parts: Iterable<string | Uint8Array>): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex");
}

function damaged(folder: string, file: string, problem: string): TreemillError {
  const fix =
    file === MODEL_FILES.checkpoint ? "Copy it again, or pass --force to start anew" : "Copy or train it again";
  return new TreemillError(`The model ${folder} is damaged: ${file} ${problem}. ${fix}.`);
}

/** Turns a failure of `read` into a message about the file. */
async function readPart<Part>(folder: string, file: string, read: (path: string) => Promise<Part>): Promise<Part> {
  try {
    return await read(join(folder, file));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") throw damaged(folder, file, "is missing");
    if (code || error instanceof SyntaxError) throw damaged(folder, file, `cannot be read: ${systemMessageOf(error)}`);
    throw damaged(folder, file, messageOf(error));
  }
}

export async function readCard(folder: string): Promise<ModelCard> {
  if (!existsSync(join(folder, MODEL_FILES.card))) {
    if (!existsSync(folder)) throw new TreemillError(`There is no model ${folder}. \`treemill train\` makes one.`);
    const hint = existsSync(join(folder, MANIFEST_FILE))
      ? " It is a dataset, which `treemill train` makes a model of."
      : "";
    throw new TreemillError(`${folder} is not a treemill model: it has no ${MODEL_FILES.card}.${hint}`);
  }
  const card = await readPart(folder, MODEL_FILES.card, async (path) => {
    return JSON.parse(new TextDecoder().decode(await readFile(path))) as ModelCard | null;
  });
  if (!Number.isInteger(card?.formatVersion) || !card) throw damaged(folder, MODEL_FILES.card, "has no format version");
  if (card.formatVersion > MODEL_FORMAT_VERSION) {
    throw new TreemillError(
      `The model ${folder} has format version ${card.formatVersion}, and this treemill reads up to ${MODEL_FORMAT_VERSION}. Upgrade treemill.`,
    );
  }
  const issue = cardSchema.safeParse(card).error?.issues[0];
  if (issue) throw damaged(folder, MODEL_FILES.card, `has no sound "${issue.path.join(".")}"`);
  try {
    return { ...card, config: resolveTrainingConfig(card.config) };
  } catch (error) {
    throw damaged(folder, MODEL_FILES.card, `has a config that is not valid (${messageOf(error)})`);
  }
}

export function readWords(folder: string, card: ModelCard): Promise<WordLists> {
  return readPart(folder, MODEL_FILES.vocabularies, async (path) => {
    const bytes = await readFile(path);
    if (sha256Of([bytes]) !== card.checksums.vocabularies) throw new Error("has changed since it was saved");
    return JSON.parse(bytes.toString()) as WordLists;
  });
}

export async function readNetworkSpec(folder: string, card: ModelCard): Promise<NetworkSpec> {
  return new NetworkSpec({ config: card.config, storage: storageOf(card), words: await readWords(folder, card) });
}

export function readExamples(folder: string, card: ModelCard): Promise<IndexEntry[]> {
  return readPart(folder, MODEL_FILES.examples, async (path) => {
    const lines: string[] = [];
    for await (const line of (await open(path)).readLines()) lines.push(`${line}\n`);
    if (sha256Of(lines) !== card.checksums.examples) throw new Error("has changed since it was saved");
    return lines.map((line) => JSON.parse(line) as IndexEntry);
  });
}

export function readTensorFile<Notes>(
  folder: string,
  file: string,
  shapes: Shapes,
): Promise<{ values: WeightValues; notes: Notes }> {
  return readPart(folder, file, (path) => readTensors<Notes>(path, shapes));
}
