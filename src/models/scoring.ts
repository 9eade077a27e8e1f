import { classMeasures } from "../metrics/class-measures.js";
import { scoreClasses, type ClassScores } from "../metrics/classification.js";
import { labelText } from "../metrics/label-text.js";
import type { Reference } from "../metrics/metric.js";
import { findMetric } from "../metrics/registry.js";
import { isSearch, type ModelTask } from "./model.js";
import { writesText, type ModelCard } from "./saved/model-files.js";
import { labelAsText } from "./words/text.js";

const LABEL_METRICS = ["precision", "recall", "f1", "chrf", "accuracy"];
const TEXT_METRICS = ["bleu-conala", "bleu", "chrf", "accuracy"];

export const CLASS_METRICS = ["accuracy", ...classMeasures.map(({ name }) => name)];

/** Beside CLASS_METRICS, which a classifier always gets. */
export function usualMetrics(task: ModelTask, isText: boolean): readonly string[] {
  if (task === "classification") return [];
  return isText ? TEXT_METRICS : LABEL_METRICS;
}

/** The one by which the best epoch is chosen. */
export function decidingMetric(card: Pick<ModelCard, "unit" | "config">): string {
  // Accuracy would reward a model that neglects the rare classes.
  if (card.config.task === "classification") return "macro-f1";
  if (isSearch(card.config.task)) return searchMetric(card.config.task);
  return writesText(card) ? "bleu-conala" : "f1";
}

/** A query has one right answer as a rule, and a class many members. */
export function searchMetric(task: ModelTask): string {
  return task === "search" ? "mrr" : "map-at-r";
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
  /** Where samples have several references: all of each sample's. `references` then has the first. */
  readonly allReferences?: readonly (readonly string[])[];
  readonly predictions: readonly string[];
  /** They are whole texts, cut into pieces. */
  readonly isText?: boolean;
  /** For classification: the model's classes, and each sample's probabilities of them, as far as they were kept. */
  readonly classes?: readonly string[];
  readonly probabilities?: readonly Float32Array[];
}

/** From 0 to 100, and `mcc` from -100. Null where a figure is undefined, as AUC is when the samples have one class. */
export type Figures = Readonly<Record<string, number | null>>;

export interface Scores {
  readonly metrics: Figures;
  readonly perClass?: ClassScores["perClass"];
}

/** The predictions and the references, as metrics read them. */
export function outcomeTexts({ predictions, references, allReferences, isText }: Outcomes): [string[], Reference[]] {
  const textOf = (label: string): string => textOfLabel(label, isText);
  return [predictions.map(textOf), allReferences?.map((all) => all.map(textOf)) ?? references.map(textOf)];
}

/** By the named metrics, and by CLASS_METRICS where there are classes. */
export function scoreOutcomes(outcomes: Outcomes, names: readonly string[]): Scores {
  const { references, classes } = outcomes;
  const [given, expected] = outcomeTexts(outcomes);
  const metrics = Object.fromEntries(names.map(findMetric).map((own) => [own.name, own.score(given, expected)]));
  if (!classes) return { metrics };
  const probabilities = outcomes.probabilities?.length === references.length ? outcomes.probabilities : undefined;
  const [majorityClass] = classes;
  const { accuracy, macroF1, mcc, auc, prAuc, perClass } = scoreClasses({
    ...outcomes,
    classes,
    probabilities,
    majorityClass,
  });
  return { metrics: { ...metrics, accuracy, "macro-f1": macroF1, mcc, auc, "pr-auc": prAuc }, perClass };
}

/** The outcomes of a model that always gives one answer. Its areas under curves are those of chance. */
export function constantOutcomes(outcomes: Outcomes, label: string): Outcomes {
  const { references, classes = [], probabilities } = outcomes;
  const even = new Float32Array(classes.length);
  return { ...outcomes, predictions: references.map(() => label), probabilities: probabilities?.map(() => even) };
}

/** The outcomes of the samples at these places. */
export function pickOutcomes(outcomes: Outcomes, places: readonly number[]): Outcomes {
  const { references, predictions, probabilities } = outcomes;
  const pick = <Item>(items: readonly Item[]): Item[] => places.map((at) => items[at]);
  const kept = probabilities?.length === references.length ? pick(probabilities) : undefined;
  const allReferences = outcomes.allReferences && pick(outcomes.allReferences);
  return {
    ...outcomes,
    allReferences,
    references: pick(references),
    predictions: pick(predictions),
    probabilities: kept,
  };
}
