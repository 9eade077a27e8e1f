// Samples from files of texts: for a model that reads text, and for any model whose references are a file of their own.
import { resolve } from "node:path";
import { TreemillError } from "../core/errors.js";
import type { DecodedSample } from "../dataset/storage.js";
import { noneUnseen } from "../models/unseen.js";
import { readsText, type MinedCard } from "../models/saved/model-files.js";
import type { SavedModel } from "../models/saved/saved-model.js";
import { sampleOfPair } from "../models/training/pair-data.js";
import { readPairs, readSide, type PairOptions } from "../inputs/pairs/pair-files.js";
import { lineUp } from "../inputs/pairs/texts.js";
import { escapeLabel } from "../tree/escape.js";
import { normalizeToken } from "../tree/normalization.js";
import type { Item, SourceOptions } from "./source-samples.js";

/** A model that was turned round on a dataset has no columns to swap. */
export function pairOptionsOf({ card, options }: SavedModel): PairOptions {
  const { columns } = options;
  return card.unit === "pair" ? { columns, hints: card.columns, reverse: card.config.reverse === true } : { columns };
}

function itemOf(sample: DecodedSample, path: string, id: string | undefined, at: number, input: string): Item {
  const range = { start: { l: at + 1, c: 1 }, end: { l: at + 1, c: input.length + 1 } };
  const metadata = { id: id ?? String(at + 1), label: sample.label, path, project: null, range };
  return { sample, metadata, file: resolve(path), input };
}

/** Each line or row is an input. */
export async function* textSamples(
  model: SavedModel,
  paths: readonly string[],
  { onReport }: SourceOptions,
): AsyncGenerator<Item, void> {
  const options = pairOptionsOf(model);
  const unseen = noneUnseen();
  let samples = 0;
  for (const path of paths) {
    const side = await readSide(path, options.reverse ? "reference" : "input", options);
    for (const [at, input] of lineUp(side, [])[0].entries()) {
      const sample = sampleOfPair(input, "", model.card.config);
      model.countUnseen(sample, unseen);
      samples++;
      yield itemOf(sample, path, side.ids?.[at], at, input);
    }
  }
  onReport?.({ files: paths.length, noun: "file", samples, dropped: {}, skipped: {}, unseen });
}

/** An input that cannot be mined has `problem`, and a sample with nothing but its label. */
export async function pairSamples(
  model: SavedModel,
  path: string,
  referencesPath: string | undefined,
): Promise<(Item & { readonly problem?: string })[]> {
  const { card } = model;
  const { inputs, references, ids } = await readPairs(path, referencesPath, pairOptionsOf(model));
  const reader = readsText(card) ? undefined : await model.sourceReader();
  const items = [];
  for (const [at, input] of inputs.entries()) {
    const placed = (sample: DecodedSample): Item => itemOf(sample, path, ids?.[at], at, input);
    if (!reader) {
      items.push(placed(sampleOfPair(input, references[at], card.config)));
      continue;
    }
    const label = labelOf(references[at].trim(), card as MinedCard);
    try {
      items.push(placed({ ...reader.read(await reader.mineText(input, "It")), label }));
    } catch (error) {
      if (!(error instanceof TreemillError)) throw error;
      items.push({ ...placed({ label }), problem: error.message });
    }
  }
  return items;
}

/** As mining would have spelled it. */
export function labelOf(reference: string, { mining: { label, normalization } }: MinedCard): string {
  const isNormalized = label.normalize === true || ["function name", "docstring"].includes(label.name);
  return isNormalized ? normalizeToken(reference, normalization) : escapeLabel(reference);
}
