// The epochs of a study's model that sets none.
import type { Manifest } from "../dataset/manifest.js";
import { findLanguageAmong } from "../languages/registry.js";
import type { TrainingConfig } from "../models/config.js";
import { withEpochsFor } from "../models/resolve-config.js";
import type { StudyModel } from "./study.js";

/** As `train` would set them. Every parser's dataset has the same samples, so all runs get the same. */
export function configOn([{ holdouts }]: readonly Manifest[], { config, fitsEpochs }: StudyModel): TrainingConfig {
  if (!fitsEpochs) return config;
  const named = config.language === null ? undefined : findLanguageAmong(config.language, Object.keys(holdouts));
  const counts = (named ? [holdouts[named]] : Object.values(holdouts)).map(({ train = 0 }) => train);
  return withEpochsFor(Math.max(0, ...counts) * (1 - (config.validationShare ?? 0)), config);
}
