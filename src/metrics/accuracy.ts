import { defineMetric, meanOf } from "./metric.js";

export const accuracy = defineMetric({
  name: "accuracy",
  description: "The share of predictions that equal their reference, apart from white space at the ends.",
  ...meanOf((prediction, reference) => (prediction.trim() === reference.trim() ? 100 : 0)),
});
