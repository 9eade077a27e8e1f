import { aucByClass } from "./auc.js";
import { f1Of, noHits, percent, precisionOf, recallOf, type Hits } from "./hits.js";
import { checkPaired } from "./metric.js";

export interface Classified {
  /** The model's. */
  readonly classes: readonly string[];
  /** These may hold classes that the model never saw. */
  readonly references: readonly string[];
  readonly predictions: readonly string[];
  /** For each sample, a probability for each of `classes`. */
  readonly probabilities?: readonly Float32Array[];
  /** The commonest class in training. */
  readonly majorityClass: string;
}

export interface ClassScore {
  readonly label: string;
  /** How many references have this class. */
  readonly support: number;
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
  readonly auc: number | null;
}

/** Scores run from 0 to 100. */
export interface ClassScores {
  readonly accuracy: number;
  /** The mean F1 of the classes that occur as a reference or a prediction. */
  readonly macroF1: number;
  /** Null without probabilities, or if no class has both samples of its own and others. */
  readonly auc: number | null;
  /** The model's classes in order, then those that it never saw. */
  readonly perClass: readonly ClassScore[];
  /** What always answering the majority class would score. */
  readonly baseline: { readonly label: string; readonly accuracy: number; readonly macroF1: number };
}

export function scoreClasses(classified: Classified): ClassScores {
  const { classes, references, predictions, probabilities, majorityClass } = classified;
  checkPaired(predictions, references);
  if (probabilities) checkPaired(probabilities, references);

  const labels = [...new Set([...classes, ...references, ...predictions, majorityClass])];
  const indexes = new Map(labels.map((label, index) => [label, index]));
  const indexOf = (label: string): number => indexes.get(label) as number;
  const actual = references.map(indexOf);
  const byClass = countHits(labels.length, actual, predictions.map(indexOf));
  const byMajority = countHits(labels.length, actual, new Array<number>(actual.length).fill(indexOf(majorityClass)));
  const aucs = probabilities ? aucByClass(classes.length, actual, probabilities) : [];

  return {
    ...summarize(byClass, actual.length),
    // Of two classes, the second is the positive one. The first's area differs only by rounding.
    auc: labels.length === 2 && aucs.length === 2 ? aucs[1] : mean(aucs.filter((auc) => auc !== null)),
    perClass: byClass.map((hits, index) => ({
      label: labels[index],
      support: hits.hits + hits.misses,
      precision: precisionOf(hits),
      recall: recallOf(hits),
      f1: f1Of(hits),
      auc: aucs[index] ?? null,
    })),
    baseline: { label: majorityClass, ...summarize(byMajority, actual.length) },
  };
}

function countHits(classCount: number, actual: readonly number[], predicted: readonly number[]): Hits[] {
  const byClass = Array.from({ length: classCount }, noHits);
  actual.forEach((index, sample) => {
    if (predicted[sample] === index) {
      byClass[index].hits++;
    } else {
      byClass[index].misses++;
      byClass[predicted[sample]].falsePositives++;
    }
  });
  return byClass;
}

function summarize(byClass: readonly Hits[], sampleCount: number): Pick<ClassScores, "accuracy" | "macroF1"> {
  const correct = byClass.reduce((sum, { hits }) => sum + hits, 0);
  const occurring = byClass.filter(({ hits, falsePositives, misses }) => hits + falsePositives + misses > 0);
  return { accuracy: percent(correct, sampleCount), macroF1: mean(occurring.map(f1Of)) ?? 0 };
}

function mean(values: readonly number[]): number | null {
  return values.length === 0 ? null : values.reduce((sum, value) => sum + value, 0) / values.length;
}
