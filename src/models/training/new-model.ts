// What every kind of model writes: its card, its vocabularies and its weights.
import { ownPackage } from "../../core/package.js";
import { sha256Of } from "../../runtime/hash.js";
import type { Output } from "../../runtime/output/output.js";
import { jsonText } from "../../runtime/output/whole-file.js";
import type { TrainingContext } from "../model-kind.js";
import { miningOf } from "../saved/mining-match.js";
import { MODEL_FILES, type ModelCard } from "../saved/model-files.js";
import type { WordLists } from "../words/vocabulary.js";

/** `details` is what a kind of model adds to the config and the data. */
export function cardFor(
  { data, config }: TrainingContext,
  words: WordLists,
  details: Pick<ModelCard, "formatVersion" | "commonestLabel" | "classWeights">,
): ModelCard {
  const { formatVersion, ...labels } = details;
  const { origin, train, val } = data;
  const common = {
    formatVersion,
    versions: { treemill: ownPackage.version },
    config,
    ...labels,
    samples: { train: train.lines.length, val: val.lines.length },
    checksums: { vocabularies: sha256Of([JSON.stringify(words)]), train: train.file.sha256, val: val.file.sha256 },
  };
  if ("columns" in origin) return { ...common, unit: "pair", columns: origin.columns };
  const { manifest, storage, language } = origin;
  const versions = { ...common.versions, parser: manifest.versions.parsers[language] };
  return { ...common, versions, mining: miningOf(manifest, storage), language, unit: manifest.unit };
}

/** Replaces the earlier model by this one, with any other files that have been staged. */
export async function publishModel(
  output: Output,
  card: ModelCard,
  words: WordLists,
  weights: Uint8Array[],
): Promise<void> {
  await output.stage(MODEL_FILES.vocabularies, JSON.stringify(words));
  await output.stage(MODEL_FILES.weights, weights);
  await output.stage(MODEL_FILES.card, jsonText(card));
  await output.publish();
}
