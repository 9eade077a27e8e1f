import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { messageOf, TreemillError } from "../../core/errors.js";
import { MANIFEST_FILE } from "../../dataset/manifest.js";
import { resolveTrainingConfig } from "../resolve-config.js";
import { damagedModel, MODEL_FILES, MODEL_FORMAT_VERSION, readModelFile, type ModelCard } from "./model-files.js";

const named = z.looseObject({ name: z.string() });
const commonSchema = z.looseObject({
  config: named,
  commonestLabel: z.string(),
  constantLabels: z.record(z.string(), z.string()).optional(),
  files: z.array(z.string()).optional(),
  checksums: z.looseObject({ vocabularies: z.string() }),
});
const cardSchema = z.discriminatedUnion("unit", [
  commonSchema.extend({
    versions: z.looseObject({ parser: named }),
    mining: z.looseObject({ parser: named, label: named, storage: named }),
    language: z.string(),
    unit: z.enum(["function", "file"]),
  }),
  commonSchema.extend({ unit: z.literal("pair"), columns: z.record(z.string(), z.string()) }),
]);

/** The values that a model has for the options that its format lacks. */
function impliedOptions({ formatVersion, config }: ModelCard): Record<string, unknown> {
  if (formatVersion >= 4) return {};
  return {
    schedule: "constant",
    warmupSteps: 0,
    ...(config.name !== "retrieval" && { layerNorm: false, attentionScale: 1 }),
  };
}

export async function readCard(folder: string): Promise<ModelCard> {
  if (!existsSync(join(folder, MODEL_FILES.card))) {
    if (!existsSync(folder)) throw new TreemillError(`There is no model ${folder}. \`treemill train\` makes one.`);
    const hint = existsSync(join(folder, MANIFEST_FILE))
      ? " It is a dataset, which `treemill train` makes a model of."
      : "";
    throw new TreemillError(`${folder} is not a treemill model: it has no ${MODEL_FILES.card}.${hint}`);
  }
  const card = await readModelFile(folder, MODEL_FILES.card, async (path) => {
    return JSON.parse(new TextDecoder().decode(await readFile(path))) as ModelCard | null;
  });
  if (!Number.isInteger(card?.formatVersion) || !card)
    throw damagedModel(folder, MODEL_FILES.card, "has no format version");
  if (card.formatVersion > MODEL_FORMAT_VERSION) {
    throw new TreemillError(
      `The model ${folder} has format version ${card.formatVersion}, and this treemill reads up to ${MODEL_FORMAT_VERSION}. Upgrade treemill.`,
    );
  }
  const issue = cardSchema.safeParse(card).error?.issues[0];
  if (issue) throw damagedModel(folder, MODEL_FILES.card, `has no valid "${issue.path.join(".")}"`);
  try {
    return { ...card, config: resolveTrainingConfig({ ...impliedOptions(card), ...card.config }) };
  } catch (error) {
    throw damagedModel(folder, MODEL_FILES.card, `has a config that is not valid (${messageOf(error)})`);
  }
}
