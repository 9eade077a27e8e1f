// What a model's folder holds, and how it is read. model.json and the vocabularies are written once, before training.
// Whatever changes after that lies in the header of the weights or of the checkpoint, so each save is one rename.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { messageOf, systemMessageOf, TreemillError } from "../../core/errors.js";
import type { StepConfig } from "../../core/step.js";
import { MANIFEST_FILE } from "../../dataset/manifest.js";
import type { Settings } from "../../mine/config/types.js";
import { Blueprint } from "../blueprint.js";
import { resolveTrainingConfig, type TrainingConfig } from "../config.js";
import type { WeightValues } from "../nn/weight-specs.js";
import type { WordLists } from "../words/vocabulary.js";
import { readTensors, type Shapes } from "./tensor-file.js";

export const MODEL_FORMAT_VERSION = 1;

export const FILES = {
  card: "model.json",
  vocabularies: "vocabularies.json",
  weights: "weights.safetensors",
  checkpoint: "checkpoint.safetensors",
  log: "log.jsonl",
  curves: "curves.svg",
} as const;

/** model.json. */
export interface ModelCard {
  readonly formatVersion: number;
  readonly versions: {
    readonly treemill: string;
    readonly parser: { readonly name: string; readonly version: string };
  };
  readonly config: TrainingConfig;
  /** The dataset's own, with only the storage that the model read. It is a valid config but for input and output. */
  readonly mining: Omit<Settings, "gzip"> & { readonly storage: StepConfig };
  readonly language: string;
  readonly unit: "function" | "file";
  /** In the training samples. Always answering it is the baseline. */
  readonly commonestLabel: string;
  /** The weight in the loss of each label that does not weigh 1. */
  readonly classWeights: Readonly<Record<string, number>>;
  readonly samples: { readonly train: number; readonly val: number };
  /** SHA-256 of vocabularies.json, and of the data files that the samples came from, unpacked. */
  readonly checksums: { readonly vocabularies: string; readonly train: string; readonly val: string };
}

/** In the header of the weights. */
export interface WeightNotes {
  /** The epochs that had ended. */
  readonly epoch: number;
  readonly steps: number;
  /** On the validation samples. Null before the first epoch has ended. */
  readonly metrics: Readonly<Record<string, number | null>> | null;
}

const named = z.looseObject({ name: z.string() });
const cardSchema = z.looseObject({
  versions: z.looseObject({ parser: named }),
  config: named,
  mining: z.looseObject({ parser: named, label: named, storage: named }),
  language: z.string(),
  unit: z.enum(["function", "file"]),
  commonestLabel: z.string(),
  checksums: z.looseObject({ vocabularies: z.string() }),
});

export function sha256Of(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

function damaged(folder: string, file: string, problem: string): TreemillError {
  const fix = file === FILES.checkpoint ? "Copy it again, or pass --force to start anew" : "Copy or train it again";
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
  if (!existsSync(join(folder, FILES.card))) {
    if (!existsSync(folder)) throw new TreemillError(`There is no model ${folder}. \`treemill train\` makes one.`);
    const hint = existsSync(join(folder, MANIFEST_FILE))
      ? " It is a dataset, which `treemill train` makes a model of."
      : "";
    throw new TreemillError(`${folder} is not a treemill model: it has no ${FILES.card}.${hint}`);
  }
  const card = await readPart(folder, FILES.card, async (path) => {
    return JSON.parse(new TextDecoder().decode(await readFile(path))) as ModelCard | null;
  });
  if (!Number.isInteger(card?.formatVersion) || !card) throw damaged(folder, FILES.card, "has no format version");
  if (card.formatVersion > MODEL_FORMAT_VERSION) {
    throw new TreemillError(
      `The model ${folder} has format version ${card.formatVersion}, and this treemill reads up to ${MODEL_FORMAT_VERSION}. Upgrade treemill.`,
    );
  }
  const issue = cardSchema.safeParse(card).error?.issues[0];
  if (issue) throw damaged(folder, FILES.card, `has no sound "${issue.path.join(".")}"`);
  try {
    return { ...card, config: resolveTrainingConfig(card.config) };
  } catch (error) {
    throw damaged(folder, FILES.card, `has a config that is not valid (${messageOf(error)})`);
  }
}

export async function readBlueprint(folder: string, card: ModelCard): Promise<Blueprint> {
  const words = await readPart(folder, FILES.vocabularies, async (path) => {
    const bytes = await readFile(path);
    if (sha256Of(bytes) !== card.checksums.vocabularies) throw new Error("has changed since it was saved");
    return JSON.parse(bytes.toString()) as WordLists;
  });
  return new Blueprint({ config: card.config, storage: card.mining.storage, words });
}

export function readTensorFile<Notes>(
  folder: string,
  file: string,
  shapes: Shapes,
): Promise<{ values: WeightValues; notes: Notes }> {
  return readPart(folder, file, (path) => readTensors<Notes>(path, shapes));
}
