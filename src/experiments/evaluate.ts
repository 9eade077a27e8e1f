import { existsSync } from "node:fs";
import { join } from "node:path";
import { findName } from "../core/names.js";
import { MANIFEST_FILE, UNFINISHED_FOLDER } from "../dataset/manifest.js";
import type { Skipped } from "../dataset/metadata.js";
import type { Holdout } from "../dataset/sample.js";
import { findMetric } from "../metrics/registry.js";
import { noneUnseen, type Unseen } from "../models/blueprint.js";
import type { SavedModel } from "../models/saved/saved-model.js";
import { CLASS_METRICS, fitsInMemory, LABEL_METRICS, scoreOutcomes, type Scores } from "../models/scoring.js";
import { chooseHoldout, openHoldout } from "./holdout-samples.js";
import { answerEach, sourceSamples, type SourceOptions } from "./source-samples.js";

export interface EvaluateOptions {
  /** By default `test`, or `data` where the dataset or the source is not split. */
  readonly holdout?: string;
  /** By default precision, recall, f1, chrf and accuracy. Classification always gives accuracy, macro-f1 and auc. */
  readonly metrics?: readonly string[];
  /** By default 1, which is greedy. */
  readonly beam?: number;
  /** `total` is known only for a dataset. */
  readonly onProgress?: (progress: { readonly done: number; readonly total?: number }) => void;
  readonly onWarning?: (message: string) => void;
  /** Called with each source file or function that cannot be mined. */
  readonly onSkipped?: (skipped: Skipped) => void;
}

export interface SamplePrediction {
  readonly id: string;
  readonly reference: string;
  readonly prediction: string;
  /** The prediction's probability. */
  readonly score: number;
  /** For classification: of each of the model's classes, up to 100 million numbers in all. */
  readonly probabilities?: Float32Array;
}

export interface Evaluation extends Scores {
  readonly holdout: Holdout;
  readonly samples: number;
  readonly unseen: Unseen;
  /** In the order of the samples. */
  readonly predictions: readonly SamplePrediction[];
}

/** Scores a model on a dataset's holdout, or on source, which is mined and filtered as the training data was. */
export async function evaluate(model: SavedModel, data: string, options: EvaluateOptions = {}): Promise<Evaluation> {
  const { classes } = model;
  const asked = options.metrics?.filter((name) => !(classes && findName(name, CLASS_METRICS)));
  const names = asked?.map((name) => findMetric(name).name) ?? (classes ? [] : LABEL_METRICS);
  const isDataset = [MANIFEST_FILE, UNFINISHED_FOLDER].some((name) => existsSync(join(data, name)));
  const opened = isDataset ? await openHoldout(model, data, options.holdout, options.onWarning) : undefined;
  const { split, deduplicate } = model.card.mining;
  if (!opened && (split || deduplicate)) {
    options.onWarning?.(
      `Source is neither split nor deduplicated, as the model's data was. If ${data} is what it was trained from, the scores flatter it: give the mined dataset.`,
    );
  }
  let holdout = opened?.holdout ?? "data";
  let unseen = noneUnseen();
  const reporting: SourceOptions = {
    asMined: true,
    onSkipped: options.onSkipped,
    onReport: (report) => ({ unseen } = report),
  };
  const items =
    opened?.items ??
    sourceSamples(model, [data], reporting, (present) => [(holdout = chooseHoldout(data, present, options.holdout))]);

  const predictions: SamplePrediction[] = [];
  const answers = answerEach(items, (samples) => model.predict(samples, { beam: options.beam }));
  for await (const [{ sample, metadata }, { prediction, score, probabilities }] of answers) {
    if (opened) model.blueprint.countUnseen(sample, unseen);
    const isKept = fitsInMemory(predictions.length + 1, classes);
    predictions.push({
      id: metadata.id,
      reference: metadata.label,
      prediction,
      score,
      probabilities: isKept ? probabilities : undefined,
    });
    options.onProgress?.({ done: predictions.length, total: opened?.count });
  }
  const outcomes = {
    references: predictions.map(({ reference }) => reference),
    predictions: predictions.map(({ prediction }) => prediction),
    classes,
    probabilities: predictions.flatMap(({ probabilities }) => probabilities ?? []),
  };
  const known = new Set(classes);
  if (classes && !outcomes.references.some((label) => known.has(label))) {
    options.onWarning?.(
      `No label of ${data}, such as "${outcomes.references[0]}", is among the model's classes, such as "${classes[0]}".`,
    );
  }
  const scores = scoreOutcomes(outcomes, model.card.commonestLabel, names);
  return { holdout, samples: predictions.length, ...scores, unseen, predictions };
}
