// The model that `train` takes where none is named.
import { TreemillError } from "../core/errors.js";
import { openDataset } from "../dataset/open-dataset.js";
import { formOf } from "../dataset/storages/registry.js";
import { tokens } from "../dataset/storages/tokens.js";
import { quoted } from "./fitting-data.js";
import { modelKinds, preferredModels } from "./registry.js";

/** The most preferred model that can read the data. A file of pairs is read as tokens. */
export function chooseModel(data: string, isPairs: boolean, onNotice?: (message: string) => void): string {
  const present = isPairs ? [tokens.name] : openDataset(data).manifest.storages.map(({ config }) => config.name);
  for (const { name, storages } of preferredModels) {
    const storage = storages.find((own) => present.includes(own));
    if (!storage) continue;
    const kind = isPairs ? "pairs of texts" : `the storage "${storage}"`;
    onNotice?.(`Taking ${name}, the default model for ${kind}. --model names another.`);
    return name;
  }
  const alike = preferredModels
    .flatMap(({ storages }) => storages)
    .filter((name) => present.some((own) => formOf({ name: own }) === formOf({ name })));
  const [best] = [...alike, ...preferredModels[0].storages];
  const named = modelKinds.find(({ storages }) => storages.some((own) => present.includes(own)));
  if (named) {
    throw new TreemillError(
      `No default model reads ${quoted(present, " or ")}. Pass --model ${named.name}:NAME, or mine ${data} again with --storage '${best}'.`,
    );
  }
  throw new TreemillError(
    `No model reads ${quoted(present, " or ")}, which is all that ${data} has. Mine it again with --storage '${best}'.`,
  );
}
