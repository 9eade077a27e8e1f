// A ranking is ids with white space between them, the best first.
import { percent } from "./confusion.js";
import { defineMetric, meanOf } from "./metric.js";
import { wordsOf } from "./words.js";

export const mapAtR = defineMetric({
  name: "map-at-r",
  description: "The mean average precision of a ranking's first R ids, where R ids are right.",
  ...meanOf((prediction, reference) => {
    const left = new Set(wordsOf(reference));
    const right = left.size;
    let sum = 0;
    for (const [at, id] of wordsOf(prediction).slice(0, right).entries())
      if (left.delete(id)) sum += (right - left.size) / (at + 1);
    return percent(sum, right);
  }),
});

export const mrr = defineMetric({
  name: "mrr",
  description: "The mean of one over the rank of the first right id.",
  ...meanOf((prediction, reference) => {
    const right = new Set(wordsOf(reference));
    return percent(1, wordsOf(prediction).findIndex((id) => right.has(id)) + 1);
  }),
});
