import { totalmem } from "node:os";
import { grouped } from "../../core/counting.js";
import { UsageError } from "../../core/errors.js";
import { ownPackage } from "../../core/package.js";
import type { TrainingConfig } from "../config.js";
import { readsTokens } from "../registry.js";
import { miningOf } from "../saved/mining-match.js";
import { MODEL_FORMAT_VERSION, sha256Of, type ModelCard } from "../saved/model-files.js";
import type { Survey } from "./survey.js";
import type { TrainingData } from "./training-data.js";

export function cardFor(
  { origin, train, val }: TrainingData,
  config: TrainingConfig,
  { words, ...labels }: Survey,
): ModelCard {
  const common = {
    formatVersion: readsTokens(config) ? MODEL_FORMAT_VERSION : 1,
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

export function checkFitsInMemory(parameters: number, bytesEach: number): void {
  if (parameters * bytesEach <= totalmem()) return;
  throw new UsageError(
    `The model's ${grouped(parameters)} parameters do not fit in this machine's memory. Pass --size small, or lower maxWords or maxLabels.`,
  );
}
