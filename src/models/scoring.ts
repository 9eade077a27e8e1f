import { scoreClasses, type ClassScores } from "../metrics/classification.js";
import { labelText } from "../metrics/label-text.js";
import { findMetric } from "../metrics/registry.js";
import { writesText, type ModelCard } from "./saved/model-files.js";
import { labelAsText } from "./words/text.js";

const LABEL_METRICS = ["precision", "recall", "f1", "chrf", "accuracy"];
const TEXT_METRICS = ["bleu-conala", "bleu", "chrf", "accuracy"];

export const CLASS_METRICS = ["accuracy", "macro-f1", "auc"];

/** Beside CLASS_METRICS, which a classifier always gets. */
export function defaultMetrics(card: ModelCard): readonly string[] {
  if (card.config.task === "classification") return [];
  return writesText(card) ? TEXT_METRICS : LABEL_METRICS;
}

/** The one by which the best epoch is chosen. */
export function decidingMetric(card: ModelCard): string {
  if (card.config.task === "classification") return "macro-f1";
  return writesText(card) ? "bleu-conala" : "f1";
}

/** How metrics read a label. */
export function textOfLabel(label: string, isText: boolean | undefined): string {
  return isText ? labelAsText(label) : labelText(label);
}

// 400 MB. Function names, taken as classes, could need a hundred times that.
const MOST_PROBABILITIES = 100_000_000;

/** Whether so many samples' probabilities may be kept, as AUC needs. */
export function fitsInMemory(samples: number, classes: readonly string[] | undefined): boolean {
  return classes !== undefined && samples * classes.length <= MOST_PROBABILITIES;
}

/** Labels are spelled as in a dataset. */
export interface Outcomes {
  readonly references: readonly string[];
  readonly predictions: readonly string[];
  /** They are whole texts, cut into pieces. */
  readonly isText?: boolean;
  /** For classification: the model's classes, and each sample's probabilities of them, as far as they were kept. */
  readonly classes?: readonly string[];
  readonly probabilities?: readonly Float32Array[];
}

/** From 0 to 100. Null where a figure is undefined, as AUC is when the samples have one class. */
export type Figures = Readonly<Record<string, number | null>>;

export interface Scores {
  readonly metrics: Figures;
  /** The same figures for always answering the commonest training label. */
  readonly baseline: { readonly label: string; readonly metrics: Figures };
  readonly perClass?: ClassScores["perClass"];
}

export function scoreOutcomes(outcomes: Outcomes, commonestLabel: string, names: readonly string[]): Scores {
  const { references, predictions, classes } = outcomes;
  const textOf = (label: string): string => textOfLabel(label, outcomes.isText);
  const texts = references.map(textOf);
  const ofText = (answers: readonly string[]): Figures =>
    Object.fromEntries(names.map(findMetric).map((metric) => [metric.name, metric.score(answers, texts)]));
  const metrics = ofText(predictions.map(textOf));
  const baseline = { label: commonestLabel, metrics: ofText(texts.map(() => textOf(commonestLabel))) };
  if (!classes) return { metrics, baseline };

  const probabilities = outcomes.probabilities?.length === references.length ? outcomes.probabilities : undefined;
  const byClass = scoreClasses({ classes, references, predictions, probabilities, majorityClass: commonestLabel });
  const { accuracy, macroF1 } = byClass.baseline;
  return {
    metrics: { ...metrics, accuracy: byClass.accuracy, "macro-f1": byClass.macroF1, auc: byClass.auc },
    baseline: {
      label: commonestLabel,
      metrics: { ...baseline.metrics, accuracy, "macro-f1": macroF1, auc: byClass.auc === null ? null : 50 },
    },
    perClass: byClass.perClass,
  };
}
