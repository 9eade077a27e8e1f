import { TreemillError, UsageError } from "../core/errors.js";
import { findName } from "../core/names.js";
import { indexLines } from "../dataset/line-file.js";
import { locatePart, openDataset, readMetadata } from "../dataset/open-dataset.js";
import type { Holdout } from "../dataset/sample.js";
import { formOf, storagesWhere } from "../dataset/storages/registry.js";
import type { Settings } from "../mine/settings/types.js";
import { holdoutOfFolder } from "../inputs/holdouts.js";
import { chooseLanguage, chooseStorage, filledHoldouts, lacksHoldout } from "../models/fitting-data.js";
import { miningMismatch } from "../models/saved/mining-match.js";
import type { SavedModel } from "../models/saved/saved-model.js";
import { openSamples } from "../models/training/sample-file.js";
import type { Item } from "./source-samples.js";

export interface OpenHoldout {
  readonly holdout: Holdout;
  readonly count: number;
  readonly items: AsyncIterable<Item>;
}

/** By default `test`, or `data` where there is no split. */
export function chooseHoldout(folder: string, present: readonly Holdout[], wanted: string | undefined): Holdout {
  const unsplit = present.length === 0 || present.includes("data");
  const name = wanted === undefined ? (unsplit ? "data" : "test") : (holdoutOfFolder(wanted) ?? wanted);
  const holdout = findName(name, present.length > 0 ? present : ["data"]) as Holdout | undefined;
  if (holdout) return holdout;
  throw new TreemillError(`${lacksHoldout(folder, present, name)} Name one with --holdout.`);
}

export async function openHoldout(
  model: SavedModel,
  folder: string,
  wanted: string | undefined,
  onWarning?: (message: string) => void,
): Promise<OpenHoldout> {
  const { manifest } = openDataset(folder);
  const { card } = model;
  if (card.unit === "pair")
    throw new UsageError(
      `${model.folder} was trained on pairs of texts, and ${folder} is a mined dataset. Give a table, or a file with --references.`,
    );
  const { mining, checksums, config } = card;
  const readable = storagesWhere(({ form, lines }) => lines && form === formOf(mining.storage));
  const storage = chooseStorage(folder, manifest, `The model ${model.folder}`, readable);
  const language = chooseLanguage(folder, manifest, card.language);
  const holdout = chooseHoldout(folder, filledHoldouts(manifest, language), wanted);

  const part = locatePart(folder, manifest, { storage, language, holdout });
  const given = { ...(manifest.config as Settings), storage: part.storage };
  const mismatch = miningMismatch(card, given, manifest.versions.parsers[language].version, folder);
  if (mismatch) onWarning?.(mismatch);
  const lines = await indexLines(manifest, part);
  if (lines.sha256 === checksums.train)
    onWarning?.(`The model was trained on samples of "${holdout}", so the scores flatter it.`);

  async function* items(): AsyncGenerator<Item> {
    const reader = await openSamples({ ...lines, reverse: config.reverse === true });
    try {
      let line = 0;
      for await (const metadata of readMetadata(part)) yield { sample: reader.sample(line++), metadata };
    } finally {
      reader.close?.();
    }
  }
  return { holdout, count: lines.offsets.length - 1, items: items() };
}
