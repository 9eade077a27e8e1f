import { classSpeller } from "../core/classes.js";
import { countBelow } from "../core/int-arrays.js";
import { f1Of, percent, precisionOf, recallOf, type Confusion } from "./confusion.js";
import { checkPaired } from "./metric.js";

const [TRUE_POSITIVES, FALSE_POSITIVES, FALSE_NEGATIVES] = [0, 1, 2];

export interface Classified {
  /** The classes that the model was trained on. */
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
  checkPaired(classified.predictions, classified.references);
  if (classified.probabilities) checkPaired(classified.probabilities, classified.references);
  const { classes, references, predictions, probabilities, majorityClass } = withOneSpelling(classified);

  const labels = [...new Set([...classes, ...references, ...predictions, majorityClass])];
  const indexes = new Map(labels.map((label, index) => [label, index]));
  const indexOf = (label: string): number => indexes.get(label) as number;
  const actual = references.map(indexOf);
  const byClass = countConfusion(labels.length, actual, predictions.map(indexOf));
  const alwaysMajority = actual.map(() => indexOf(majorityClass));
  const byMajority = countConfusion(labels.length, actual, alwaysMajority);
  const aucs = probabilities ? aucByClass(classes.length, actual, probabilities) : [];

  return {
    ...summarize(byClass, actual.length),
    // With two classes, the second is the positive one. The first one's area differs only by rounding.
    auc: labels.length === 2 && aucs.length === 2 ? aucs[1] : mean(aucs.filter((auc) => auc !== null)),
    perClass: byClass.map((counts, index) => ({
      label: labels[index],
      support: counts[TRUE_POSITIVES] + counts[FALSE_NEGATIVES],
      precision: precisionOf(counts),
      recall: recallOf(counts),
      f1: f1Of(counts),
      auc: aucs[index] ?? null,
    })),
    baseline: { label: majorityClass, ...summarize(byMajority, actual.length) },
  };
}

/** A model may have learned `1` and `1.0` as two classes. Their probabilities are then added. */
function withOneSpelling({
  classes: written,
  references,
  predictions,
  probabilities,
  majorityClass,
}: Classified): Classified {
  const spell = classSpeller(written);
  const classes = [...new Set(written.map(spell))];
  const places = classes.length < written.length && written.map((label) => classes.indexOf(spell(label)));
  const merged = (own: Float32Array): Float32Array => {
    if (!places) return own;
    const sums = new Float32Array(classes.length);
    own.forEach((probability, at) => (sums[places[at]] += probability));
    return sums;
  };
  return {
    classes,
    references: references.map(spell),
    predictions: predictions.map(spell),
    probabilities: probabilities?.map(merged),
    majorityClass: spell(majorityClass),
  };
}

function countConfusion(classCount: number, actual: readonly number[], predicted: readonly number[]): Confusion[] {
  const byClass = Array.from({ length: classCount }, () => [0, 0, 0]);
  actual.forEach((index, sample) => {
    if (predicted[sample] === index) {
      byClass[index][TRUE_POSITIVES]++;
    } else {
      byClass[index][FALSE_NEGATIVES]++;
      byClass[predicted[sample]][FALSE_POSITIVES]++;
    }
  });
  return byClass;
}

function summarize(byClass: readonly Confusion[], sampleCount: number): Pick<ClassScores, "accuracy" | "macroF1"> {
  const correct = byClass.reduce((sum, counts) => sum + counts[TRUE_POSITIVES], 0);
  const occurring = byClass.filter((counts) => counts.some((amount) => amount > 0));
  return { accuracy: percent(correct, sampleCount), macroF1: mean(occurring.map(f1Of)) ?? 0 };
}

function mean(values: readonly number[]): number | null {
  return values.length === 0 ? null : values.reduce((sum, value) => sum + value, 0) / values.length;
}

/**
 * Each class's area under the ROC curve against all the others, from 0 to 100: how often one of its samples has a
 * higher probability of it than another sample does, a tie counting half. It is null for a class with no sample or with
 * every sample. `actual` is each sample's class, and may be `classCount` or more for a class that has no probability.
 *
 * Only a class's own samples are sorted, so the probabilities are read once, in the order that they are stored.
 */
export function aucByClass(
  classCount: number,
  actual: readonly number[],
  probabilities: readonly Float32Array[],
): (number | null)[] {
  const own = Array.from({ length: classCount }, (): number[] => []);
  actual.forEach((index, sample) => {
    if (index < classCount) own[index].push(probabilities[sample][index]);
  });
  const positives = own.map((scores) => Float32Array.from(scores).sort());

  const wins = new Float64Array(classCount);
  probabilities.forEach((scores, sample) => {
    for (let index = 0; index < classCount; index++) {
      if (index !== actual[sample]) wins[index] += countWins(positives[index], scores[index]);
    }
  });

  return positives.map(({ length }, index) => {
    const pairs = length * (actual.length - length);
    return pairs === 0 ? null : percent(wins[index], pairs);
  });
}

/** How many of `ascending` are above `score`, and half of those that equal it. */
function countWins(ascending: Float32Array, score: number): number {
  if (ascending.length === 0 || score < ascending[0]) return ascending.length;
  const notAbove = countBelow(ascending, score, true);
  const ties = ascending[notAbove - 1] === score ? notAbove - countBelow(ascending, score) : 0;
  return ascending.length - notAbove + ties / 2;
}
