// A release may change a model's defaults. A stored study goes on with those that it had, or its runs would be lost.
import { changedKeys, THEN_AND_NOW } from "../mine/resume/changes.js";
import type { TrainingConfig } from "../models/config.js";
import type { CompareOptions } from "./events.js";
import { readMarker } from "./study-files.js";
import { FITTED_EPOCHS, shownConfig, type Study, type StudyModel } from "./study.js";

/** No run depends on these, or the study sets them. */
const NEUTRAL_KEYS = ["backend", "checkpointMinutes", "seed"];

export function withStoredDefaults(study: Study, { force, resume, onNotice }: CompareOptions): Study {
  if (force && !resume) return study;
  const storedOnes = storedModels(study);
  const models = study.models.map((model) => {
    const stored = storedOnes.find(({ name }) => name === model.name);
    const kept = stored ? withDefaultsOf(stored, model) : model;
    const changes = changedKeys(shownConfig(kept), shownConfig(model), THEN_AND_NOW);
    if (changes.length > 0) {
      onNotice?.(
        `${model.name} keeps the defaults that this study began with: ${changes.join("; ")}. To train it anew with another value, set that key or add --force.`,
      );
    }
    return kept;
  });
  return { ...study, models };
}

/** Each model that the study's folder has had, as of its last run. */
export function storedModels(study: Study): readonly StudyModel[] {
  const { models, identity } = readMarker(study) ?? {};
  if (models) return models;
  // A marker of format 2 does not tell what was written. Taking it all for defaults loses no run.
  return Object.entries((identity?.models ?? {}) as Record<string, TrainingConfig>).map(([name, config]) => ({
    name,
    config,
    fitsEpochs: String(config.epochs) === FITTED_EPOCHS,
    writtenKeys: [],
  }));
}

function withDefaultsOf(stored: StudyModel, model: StudyModel): StudyModel {
  // A key that the user has deleted is a change of theirs, and takes today's default.
  const ownKeys = [...model.writtenKeys, ...stored.writtenKeys, ...NEUTRAL_KEYS];
  const { fitsEpochs } = ownKeys.includes("epochs") ? model : stored;
  if (fitsEpochs) ownKeys.push("epochs");
  // An option that is newer than the study stays out, since it would change the digest of each run's settings.
  const own = Object.entries(model.config).filter(([key]) => ownKeys.includes(key));
  const config = { ...stored.config, ...Object.fromEntries(own) };
  // Another kind or size has defaults of its own.
  const isSameKind = config.name === stored.config.name && config.size === stored.config.size;
  return isSameKind ? { ...model, config, fitsEpochs } : model;
}
