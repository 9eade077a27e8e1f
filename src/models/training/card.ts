import { ownPackage } from "../../core/package.js";
import type { TrainingRun } from "../model-kind.js";
import { miningOf } from "../saved/mining-match.js";
import { sha256Of, type ModelCard } from "../saved/model-files.js";
import type { WordLists } from "../words/vocabulary.js";

/** What a kind of model adds to the config and the data. */
interface CardDetails extends Pick<ModelCard, "formatVersion" | "commonestLabel" | "classWeights"> {
  readonly words: WordLists;
}

export function cardFor({ data, config }: TrainingRun, { formatVersion, words, ...labels }: CardDetails): ModelCard {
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
