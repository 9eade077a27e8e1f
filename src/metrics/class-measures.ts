// The scores of a classifier that do not follow from a few sums, in the shape that the bootstrap takes.
import { macroF1Of, mccOf, type ClassAnswers } from "./classification.js";
import type { ScoredSamples } from "./sample-counts.js";

export interface ClassMeasure {
  readonly name: string;
  readonly description: string;
  readonly needsProbabilities?: true;
  /** Null where it is undefined. */
  ofAnswers(answers: ClassAnswers, times?: Int32Array): number | null;
}

export const classMeasures: readonly ClassMeasure[] = [
  {
    name: "macro-f1",
    description: "The mean F1 of the classes that occur as a reference or a prediction.",
    ofAnswers: (answers, times) => macroF1Of(answers.confusion(times)),
  },
  {
    name: "mcc",
    description: "Matthews' correlation coefficient of any number of classes, from -100 to 100. A constant scores 0.",
    ofAnswers: (answers, times) => mccOf(answers.confusion(times)),
  },
  {
    name: "auc",
    description: "The area under the ROC curve; with more than two classes, the mean of each against the rest.",
    needsProbabilities: true,
    ofAnswers: (answers, times) => answers.overall(answers.areas(times), "auc"),
  },
  {
    name: "pr-auc",
    description: "The average precision of the positive class; with more than two classes, the mean of each one's.",
    needsProbabilities: true,
    ofAnswers: (answers, times) => answers.overall(answers.areas(times), "prAuc"),
  },
];

/** A figure that is undefined is NaN. A sample alone scores 100 if its class is right, and else 0. */
export function scoredClasses(measure: ClassMeasure, answers: ClassAnswers): ScoredSamples {
  const { actual, predicted } = answers;
  const figure = (times?: Int32Array): number => measure.ofAnswers(answers, times) ?? NaN;
  return {
    measure,
    samples: actual.length,
    figure,
    sampleFigures: () => Float64Array.from(actual, (index, sample) => (index === predicted[sample] ? 100 : 0)),
    pooled: (groupOf) => ({ figure: (times) => figure(times && groupOf.map((group) => times[group])) }),
  };
}
