import { join } from "node:path";
import { ownPackage } from "../core/package.js";
import type { Manifest } from "../dataset/manifest.js";
import { miningOf } from "../models/saved/mining-match.js";
import { MODEL_FILES, type MinedCard } from "../models/saved/model-files.js";
import { readCard } from "../models/saved/read-card.js";
import { jsonText, writeWhole } from "../runtime/output/whole-file.js";
import type { CompareOptions } from "./events.js";

/**
 * Updates the mining config in the card of a model that is kept from an earlier run. The model mines new code by that
 * config, so it must be the current one.
 */
export async function adoptModel(folder: string, manifest: Manifest, { onWarning }: CompareOptions): Promise<void> {
  const card = (await readCard(folder)) as MinedCard;
  const versions = { ...card.versions, parser: manifest.versions.parsers[card.language] };
  const adopted = { ...card, versions, mining: miningOf(manifest, card.mining.storage) };
  if (JSON.stringify(adopted) !== JSON.stringify(card))
    await writeWhole(join(folder, MODEL_FILES.card), jsonText(adopted));
  if (versions.treemill !== ownPackage.version) {
    onWarning?.(`Some models were trained by treemill ${versions.treemill}, and are kept. --force trains them anew.`);
  }
}
