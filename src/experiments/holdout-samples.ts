import { TreemillError } from "../core/errors.js";
import { findName } from "../core/names.js";
import type { StepConfig } from "../core/step.js";
import { indexLines, LineFile } from "../dataset/line-file.js";
import { locatePart, openDataset, readMetadata } from "../dataset/open-dataset.js";
import type { Holdout } from "../dataset/sample.js";
import type { Settings } from "../mine/config/types.js";
import { holdoutOfFolder } from "../mine/sources/holdouts.js";
import { chooseLanguage, chooseStorage, lacksHoldout } from "../models/fitting-data.js";
import type { SavedModel } from "../models/saved/saved-model.js";
import type { Item } from "./source-samples.js";

export interface OpenHoldout {
  readonly holdout: Holdout;
  readonly count: number;
  readonly items: AsyncIterable<Item>;
}

/** By default `test`, or `data` where the dataset is not split. */
export async function openHoldout(
  model: SavedModel,
  folder: string,
  wanted: string | undefined,
  onWarning?: (message: string) => void,
): Promise<OpenHoldout> {
  const { manifest } = openDataset(folder);
  const { mining, checksums } = model.card;
  // The tree storages hold the same, but code2vec's paths are not code2seq's.
  const readable = "length" in mining.storage ? [mining.storage.name] : model.blueprint.architecture.storages;
  const storage = chooseStorage(folder, manifest, `The model ${model.folder}`, readable);
  const language = chooseLanguage(folder, manifest, model.card.language);
  const counts = manifest.holdouts[language];
  const name = wanted === undefined ? (counts.data ? "data" : "test") : (holdoutOfFolder(wanted) ?? wanted);
  const holdout = findName(name, Object.keys(counts)) as Holdout | undefined;
  if (!holdout || !counts[holdout]) {
    throw new TreemillError(`${lacksHoldout(folder, manifest, language, name)} Name one with --holdout.`);
  }

  const part = locatePart(folder, manifest, { storage, language, holdout });
  const differences = compareMining(mining, { ...(manifest.config as Settings), storage: part.storage });
  if (differences.length > 0) {
    onWarning?.(
      `${folder} was not mined as the model's training data was, so the scores may mislead: ${differences.join("; ")}.`,
    );
  }
  const lines = await indexLines(folder, manifest, part);
  if (lines.sha256 === checksums.train)
    onWarning?.(`The model was trained on samples of "${holdout}", so the scores flatter it.`);

  async function* items(): AsyncGenerator<Item> {
    const reader = await LineFile.open(lines);
    try {
      let line = 0;
      for await (const metadata of readMetadata(part)) yield { sample: reader.sample(line++), metadata };
    } finally {
      reader.close();
    }
  }
  return { holdout, count: lines.offsets.length - 1, items: items() };
}

type OneStorage = Settings & { readonly storage: StepConfig };

/** What decides how a sample looks. */
function shapeOfSamples({
  parser,
  label,
  storage,
  compressBeforeSaving,
  normalization,
}: OneStorage): Record<string, unknown> {
  return {
    parser: parser.name,
    "parser.punctuation": parser.punctuation,
    "parser.comments": parser.comments,
    label: label.name,
    "label.mask": label.mask,
    "storage.length": storage.length,
    "storage.width": storage.width,
    compressBeforeSaving,
    normalization,
  };
}

function compareMining(trained: OneStorage, given: OneStorage): string[] {
  const [expected, found] = [trained, given].map(shapeOfSamples);
  return Object.keys(expected)
    .filter((key) => expected[key] !== found[key])
    .map((key) => `${key} is ${String(found[key])}, not ${String(expected[key])}`);
}
