// What every kind of model writes: its card, vocabularies, fingerprints and weights.
import { ownPackage } from "../../core/package.js";
import { sha256Of } from "../../runtime/hash.js";
import { jsonText } from "../../runtime/output/whole-file.js";
import type { TrainingContext } from "../model-kind.js";
import { miningOf } from "../saved/mining-match.js";
import { MODEL_FILES, MODEL_FORMAT_VERSION, type ModelCard } from "../saved/model-files.js";
import type { WordLists } from "../words/vocabulary.js";

/** `details` is what a kind of model adds to the config and the data. */
export function cardFor(
  { data, config, constantLabels }: TrainingContext,
  words: WordLists,
  details: Pick<ModelCard, "commonestLabel" | "classWeights" | "forbidsRepeats">,
): ModelCard {
  const { origin, train, val, fingerprints } = data;
  const common = {
    formatVersion: MODEL_FORMAT_VERSION,
    versions: { treemill: ownPackage.version },
    config,
    ...details,
    constantLabels,
    samples: { train: train.lines.length, val: val.lines.length },
    checksums: {
      vocabularies: sha256Of([JSON.stringify(words)]),
      fingerprints: fingerprints && sha256Of([fingerprints]),
      train: train.file.sha256,
      val: val.file.sha256,
    },
  };
  if ("columns" in origin) return { ...common, unit: "pair", columns: origin.columns };
  const { manifest, storage, language } = origin;
  const versions = {
    ...common.versions,
    mining: manifest.versions.mining,
    parser: manifest.versions.parsers[language],
  };
  return { ...common, versions, mining: miningOf(manifest, storage), language, unit: manifest.unit };
}

/** Replaces the earlier model by this one, with any other files that have been staged. */
export async function publishModel(
  { output, data }: TrainingContext,
  card: ModelCard,
  words: WordLists,
  weights?: Uint8Array[],
): Promise<void> {
  await output.stage(MODEL_FILES.vocabularies, JSON.stringify(words));
  if (data.fingerprints && card.checksums.fingerprints)
    await output.stage(MODEL_FILES.fingerprints, [data.fingerprints]);
  if (weights) await output.stage(MODEL_FILES.weights, weights);
  await output.stage(MODEL_FILES.card, jsonText(card));
  await output.publish();
}
