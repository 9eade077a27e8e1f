import { existsSync } from "node:fs";
import { join } from "node:path";
import { grouped } from "../core/counting.js";
import { TreemillError, UsageError } from "../core/errors.js";
import { findName } from "../core/names.js";
import { MANIFEST_FILE, UNFINISHED_FOLDER } from "../dataset/manifest.js";
import type { Skipped } from "../dataset/metadata.js";
import type { Holdout } from "../dataset/sample.js";
import type { DecodedSample } from "../dataset/storage.js";
import { codeBleu } from "../metrics/codebleu/codebleu.js";
import { findMeasure } from "../metrics/registry.js";
import { countSamples } from "../metrics/sample-counts.js";
import { noneUnseen, type Unseen } from "../models/unseen.js";
import type { Prediction } from "../models/model.js";
import { readsText, writesText } from "../models/saved/model-files.js";
import type { SavedModel } from "../models/saved/saved-model.js";
import {
  CLASS_METRICS,
  defaultMetrics,
  fitsInMemory,
  scoreOutcomes,
  textOfLabel,
  type Scores,
} from "../models/scoring.js";
import { textAsLabel } from "../models/words/text.js";
import { chooseHoldout, openHoldout } from "./holdout-samples.js";
import { answerEach, sourceSamples, type Item } from "./source-samples.js";
import { pairSamples } from "./text-samples.js";

export interface EvaluateOptions {
  /** By default `test`, or `data` where the dataset or the source is not split. */
  readonly holdout?: string;
  /** The answers, where the data is a file of inputs. */
  readonly references?: string;
  /** For codebleu. By default that of the model's dataset. */
  readonly language?: string;
  /** By default those that suit labels, or text. Classification always gives accuracy, macro-f1 and auc. */
  readonly metrics?: readonly string[];
  /** By default the model's own, or 1, which is greedy. */
  readonly beam?: number;
  /** `total` is not known for source. */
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

interface TestSet {
  readonly items: AsyncIterable<Item> | Iterable<Item>;
  readonly count?: number;
  /** Source tells it only as it is read. */
  holdout: Holdout;
  /** Samples that get no answer. */
  readonly unreadable?: ReadonlySet<DecodedSample>;
}

const NO_ANSWER: Prediction = { prediction: "", score: 0, candidates: [] };

/**
 * Scores a model on a dataset's holdout, on pairs of texts, or on source, which is mined and filtered as the training
 * data was.
 */
export async function evaluate(model: SavedModel, data: string, options: EvaluateOptions = {}): Promise<Evaluation> {
  const { classes, card } = model;
  const asked = options.metrics?.filter((name) => !(classes && findName(name, CLASS_METRICS)));
  const names = asked?.map((name) => findMeasure(name).name) ?? defaultMetrics(card);
  const language = options.language ?? (card.unit === "pair" ? undefined : card.language);
  // A missing language is told before the model runs.
  if (names.includes(codeBleu.name)) await countSamples(codeBleu, [], [], { language });
  const testSet = await openTestSet(model, data, options);
  const isText = writesText(card);

  const unseen = noneUnseen();
  const predictions: SamplePrediction[] = [];
  const labels: string[] = [];
  const answers = answerEach(testSet.items, async (samples) => {
    const found = await model.predict(
      samples.filter((sample) => !testSet.unreadable?.has(sample)),
      { beam: options.beam },
    );
    return samples.map((sample) => (testSet.unreadable?.has(sample) ? NO_ANSWER : (found.shift() as Prediction)));
  });
  for await (const [{ sample, metadata }, answer] of answers) {
    if (answer !== NO_ANSWER) model.countUnseen(sample, unseen);
    labels.push(sample.label);
    const isKept = fitsInMemory(predictions.length + 1, classes);
    predictions.push({
      id: metadata.id,
      reference: isText ? textOfLabel(sample.label, true) : sample.label,
      prediction: answer.prediction,
      score: answer.score,
      probabilities: isKept ? answer.probabilities : undefined,
    });
    options.onProgress?.({ done: predictions.length, total: testSet.count });
  }
  const outcomes = {
    references: labels,
    predictions: predictions.map(({ prediction }) => (isText ? textAsLabel(prediction) : prediction)),
    isText,
    classes,
    probabilities: predictions.flatMap(({ probabilities }) => probabilities ?? []),
  };
  const known = new Set(classes);
  if (classes && !labels.some((label) => known.has(label))) {
    options.onWarning?.(
      `No label of ${data}, such as "${labels[0]}", is among the model's classes, such as "${classes[0]}".`,
    );
  }
  const { metrics, baseline, perClass } = scoreOutcomes(
    outcomes,
    card.commonestLabel,
    names.filter((name) => name !== codeBleu.name),
  );
  const withCodeBleu = async (figures: Scores["metrics"], given: readonly string[]): Promise<Scores["metrics"]> => {
    if (!names.includes(codeBleu.name)) return figures;
    const [predicted, expected] = [given, labels].map((own) => own.map((label) => textOfLabel(label, isText)));
    return { ...figures, [codeBleu.name]: (await countSamples(codeBleu, predicted, expected, { language })).figure() };
  };
  return {
    holdout: testSet.holdout,
    samples: predictions.length,
    metrics: await withCodeBleu(metrics, outcomes.predictions),
    baseline: {
      label: isText ? textOfLabel(baseline.label, true) : baseline.label,
      metrics: await withCodeBleu(
        baseline.metrics,
        labels.map(() => baseline.label),
      ),
    },
    perClass,
    unseen,
    predictions,
  };
}

async function openTestSet(model: SavedModel, data: string, options: EvaluateOptions): Promise<TestSet> {
  const { card } = model;
  if ([MANIFEST_FILE, UNFINISHED_FOLDER].some((name) => existsSync(join(data, name)))) {
    if (options.references !== undefined) throw new UsageError(`${data} is a dataset, which has its own references.`);
    return openHoldout(model, data, options.holdout, options.onWarning);
  }
  if (card.unit === "pair" || readsText(card) || options.references !== undefined)
    return openPairs(model, data, options);
  if (card.mining.split || card.mining.deduplicate) {
    options.onWarning?.(
      `Source is neither split nor deduplicated, as the model's data was. If ${data} is what it was trained from, the scores flatter it: give the mined dataset.`,
    );
  }
  const testSet: TestSet = {
    holdout: "data",
    items: sourceSamples(model, [data], { asMined: true, onSkipped: options.onSkipped }, (present) => [
      (testSet.holdout = chooseHoldout(data, present, options.holdout)),
    ]),
  };
  return testSet;
}

/** Code that cannot be mined counts as answered wrongly, so that models are scored on the same samples. */
async function openPairs(model: SavedModel, data: string, options: EvaluateOptions): Promise<TestSet> {
  if (options.holdout !== undefined) throw new UsageError(`${data} is read as pairs, which have no holdouts.`);
  const items = await pairSamples(model, data, options.references);
  const unreadable = items.filter(({ problem }) => problem !== undefined);
  if (unreadable.length === items.length)
    throw new TreemillError(`No input of ${data} can be given to the model. The first: ${items[0].problem}`);
  for (const { metadata, problem = "" } of unreadable)
    options.onSkipped?.({ path: data, id: `${data}#${metadata.id}`, reason: "no answer", message: problem });
  if (unreadable.length > 0)
    options.onWarning?.(`Inputs that are scored with an empty prediction: ${grouped(unreadable.length)}.`);
  return { items, count: items.length, holdout: "data", unreadable: new Set(unreadable.map(({ sample }) => sample)) };
}
