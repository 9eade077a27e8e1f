import { valueOfClass } from "../core/classes.js";
import { TreemillError } from "../core/errors.js";
import { f1Of, fromConfusion } from "./confusion.js";
import { defineMetric, meanOf } from "./metric.js";

export const accuracy = defineMetric({
  name: "accuracy",
  description: "The share of predictions that equal their reference, apart from white space at the ends.",
  ...meanOf((prediction, reference) => (prediction.trim() === reference.trim() ? 100 : 0)),
});

export const binaryF1 = defineMetric({
  name: "binary-f1",
  description: "The F1 of the class 1, against the class 0.",
  ...fromConfusion(f1Of, (prediction, reference) => {
    const expected = isPositive(reference);
    // No answer is a wrong one.
    const predicted = prediction.trim() === "" ? !expected : isPositive(prediction);
    return [predicted && expected, predicted && !expected, !predicted && expected].map(Number);
  }),
  sampleFigure: ([, falsePositives, falseNegatives]) => (falsePositives + falseNegatives === 0 ? 100 : 0),
});

function isPositive(label: string): boolean {
  const value = valueOfClass(label.trim());
  if (value === "0" || value === "1") return value === "1";
  throw new TreemillError(`binary-f1 takes 0 and 1, or false and true, but not ${JSON.stringify(label.slice(0, 60))}.`);
}
