// The epochs of a study's model that sets none.
import type { Manifest } from "../dataset/manifest.js";
import { findLanguageAmong } from "../languages/registry.js";
import type { TrainingConfig } from "../models/config.js";
import { withEpochsFor } from "../models/resolve-config.js";
import type { CompareOptions } from "./events.js";
import { readMarker } from "./study-files.js";
import type { Study, StudyModel } from "./study.js";

/** As `train` would set them. Every parser's dataset has the same samples, so all runs get the same. */
export function configOn([{ holdouts }]: readonly Manifest[], { config, fitsEpochs }: StudyModel): TrainingConfig {
  if (!fitsEpochs) return config;
  const named = config.language === null ? undefined : findLanguageAmong(config.language, Object.keys(holdouts));
  const counts = (named ? [holdouts[named]] : Object.values(holdouts)).map(({ train = 0 }) => train);
  return withEpochsFor(Math.max(0, ...counts) * (1 - (config.validationShare ?? 0)), config);
}

/** A model that the stored study ran for the most epochs keeps those, since fewer would discard its runs. */
export function withStoredEpochs(study: Study, { force, resume }: CompareOptions): Study {
  if (force && !resume) return study;
  const models = study.models.map((model) =>
    storedEpochs(study, model.name) === model.config.epochs ? { ...model, fitsEpochs: false } : model,
  );
  return { ...study, models };
}

/** A number or FITTED_EPOCHS, as of the study's last run. */
export function storedEpochs(study: Study, model: string): unknown {
  const models = readMarker(study)?.identity?.models as Record<string, { epochs: unknown } | undefined> | undefined;
  return models?.[model]?.epochs;
}
