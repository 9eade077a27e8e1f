import { classSpeller, valueOfClass } from "../core/classes.js";
import { f1Of, percent, precisionOf, recallOf, type Confusion } from "./confusion.js";
import { areasByClass, type CurveAreas } from "./curve-areas.js";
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
}

export interface ClassScore {
  readonly label: string;
  /** How many references have this class. */
  readonly support: number;
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
  readonly auc: number | null;
  readonly prAuc: number | null;
}

/** Scores run from 0 to 100, and `mcc` from -100. */
export interface ClassScores {
  readonly accuracy: number;
  /** The mean F1 of the classes that occur as a reference or a prediction. */
  readonly macroF1: number;
  /** Matthews' correlation coefficient. It is 0 for a constant answer, and near 0 for guesses. */
  readonly mcc: number;
  /** Null without probabilities, or if no class has both samples of its own and others. */
  readonly auc: number | null;
  /** Of the positive class if there are two, and otherwise the mean over classes. Null as `auc` is. */
  readonly prAuc: number | null;
  /** The model's classes in order, then those that it never saw. */
  readonly perClass: readonly ClassScore[];
  /** What always answering the majority class would score. */
  readonly baseline: { readonly label: string; readonly accuracy: number; readonly macroF1: number };
}

/** `majorityClass` is the commonest class in training. */
export function scoreClasses(classified: Classified & { readonly majorityClass: string }): ClassScores {
  const answers = new ClassAnswers(classified);
  const [byClass, areas] = [answers.confusion(), answers.areas()];
  const { classes, references, majorityClass } = classified;
  const constant = new ClassAnswers({ classes, references, predictions: references.map(() => majorityClass) });
  const byMajority = constant.confusion();
  return {
    accuracy: accuracyOf(byClass),
    macroF1: macroF1Of(byClass),
    mcc: mccOf(byClass),
    auc: answers.overall(areas, "auc"),
    prAuc: answers.overall(areas, "prAuc"),
    perClass: byClass.map((counts, index) => ({
      label: answers.labels[index],
      support: actualOf(counts),
      precision: precisionOf(counts),
      recall: recallOf(counts),
      f1: f1Of(counts),
      auc: areas[index]?.auc ?? null,
      prAuc: areas[index]?.prAuc ?? null,
    })),
    baseline: {
      label: classSpeller(constant.labels)(majorityClass),
      accuracy: accuracyOf(byMajority),
      macroF1: macroF1Of(byMajority),
    },
  };
}

/** A classifier's answers, with the classes numbered. A method's `times` says how often each sample counts. */
export class ClassAnswers {
  /** The model's classes in order, then those that it never saw. */
  readonly labels: readonly string[];
  readonly actual: readonly number[];
  readonly predicted: readonly number[];
  private readonly known: number;
  private readonly probabilities?: readonly Float32Array[];
  private readonly positive?: number;

  constructor(classified: Classified) {
    checkPaired(classified.predictions, classified.references);
    if (classified.probabilities) checkPaired(classified.probabilities, classified.references);
    const { classes, references, predictions, probabilities } = withOneSpelling(classified);
    this.labels = [...new Set([...classes, ...references, ...predictions])];
    const indexes = new Map(this.labels.map((label, index) => [label, index]));
    const indexOf = (label: string): number => indexes.get(label) as number;
    [this.actual, this.predicted] = [references.map(indexOf), predictions.map(indexOf)];
    [this.known, this.probabilities] = [classes.length, probabilities];
    // An input that got no answer adds a label, but no class.
    const hasTwo = classes.length === 2 && this.actual.every((index) => index < 2);
    this.positive = hasTwo ? positiveOf(classes, this.actual) : undefined;
  }

  confusion(times?: Int32Array): Confusion[] {
    const byClass = this.labels.map(() => [0, 0, 0]);
    this.actual.forEach((index, sample) => {
      const weight = times?.[sample] ?? 1;
      if (this.predicted[sample] === index) {
        byClass[index][TRUE_POSITIVES] += weight;
      } else {
        byClass[index][FALSE_NEGATIVES] += weight;
        byClass[this.predicted[sample]][FALSE_POSITIVES] += weight;
      }
    });
    return byClass;
  }

  /** Empty without probabilities. */
  areas(times?: Int32Array): (CurveAreas | null)[] {
    return this.probabilities ? areasByClass(this.known, this.actual, this.probabilities, times) : [];
  }

  /** The positive class's area, or the mean. */
  overall(areas: readonly (CurveAreas | null)[], kind: keyof CurveAreas): number | null {
    if (this.positive !== undefined) return areas[this.positive]?.[kind] ?? null;
    return mean(areas.flatMap((own) => own?.[kind] ?? []));
  }
}

/** Of two classes: 1 or true against 0 or false, and otherwise the rarer, or in a tie the one that sorts last. */
function positiveOf(classes: readonly string[], actual: readonly number[]): number {
  const values = classes.map(valueOfClass);
  if (values.includes("0") && values.includes("1")) return values.indexOf("1");
  const leadOfFirst = actual.reduce((lead, index) => lead + (index === 0 ? 1 : -1), 0);
  return Number(leadOfFirst === 0 ? classes[1] > classes[0] : leadOfFirst > 0);
}

/** A model may have learned `1` and `1.0` as two classes. Their probabilities are then added. */
function withOneSpelling({ classes: written, references, predictions, probabilities }: Classified): Classified {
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
  };
}

const rightOf = (counts: Confusion): number => counts[TRUE_POSITIVES];
const actualOf = (counts: Confusion): number => counts[TRUE_POSITIVES] + counts[FALSE_NEGATIVES];
const predictedOf = (counts: Confusion): number => counts[TRUE_POSITIVES] + counts[FALSE_POSITIVES];

function sumOf(byClass: readonly Confusion[], amountOf: (counts: Confusion) => number): number {
  return byClass.reduce((sum, counts) => sum + amountOf(counts), 0);
}

function accuracyOf(byClass: readonly Confusion[]): number {
  return percent(sumOf(byClass, rightOf), sumOf(byClass, actualOf));
}

export function macroF1Of(byClass: readonly Confusion[]): number {
  return mean(byClass.filter((counts) => counts.some((amount) => amount > 0)).map(f1Of)) ?? 0;
}

/** Gorodkin's form for any number of classes. */
export function mccOf(byClass: readonly Confusion[]): number {
  const samples = sumOf(byClass, actualOf);
  const covariance = samples * sumOf(byClass, rightOf) - sumOf(byClass, (own) => actualOf(own) * predictedOf(own));
  const varianceOf = (countOf: typeof actualOf): number => samples ** 2 - sumOf(byClass, (own) => countOf(own) ** 2);
  return percent(covariance, Math.sqrt(varianceOf(actualOf) * varianceOf(predictedOf)));
}

/**
 * By how many standard deviations more answers are right than if the same answers were dealt to the samples at random.
 * It has the sign of `mcc`, and is 0 where every deal would score the same.
 */
export function leadOverChance(byClass: readonly Confusion[]): number {
  const samples = sumOf(byClass, actualOf);
  const products = sumOf(byClass, (own) => actualOf(own) * predictedOf(own));
  const weighted = sumOf(byClass, (own) => actualOf(own) * predictedOf(own) * (actualOf(own) + predictedOf(own)));
  const expected = products / samples;
  const variance = (products + expected ** 2 - weighted / samples) / (samples - 1);
  const lead = sumOf(byClass, rightOf) - expected;
  return lead !== 0 && variance > 0 ? lead / Math.sqrt(variance) : 0;
}

function mean(values: readonly number[]): number | null {
  return values.length === 0 ? null : values.reduce((sum, value) => sum + value, 0) / values.length;
}
