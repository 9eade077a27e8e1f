import { defineMetric, meanOf } from "./metric.js";
import { addNgramMatches } from "./ngram-matches.js";
import { isSpace } from "./words.js";

const ORDERS = 6;
/** How many times as much recall weighs as precision. */
const BETA = 2;

// Numbers of character n-grams, each by order.
const [MATCHED, PREDICTED, EXPECTED] = [0, ORDERS, 2 * ORDERS];

export const chrf = defineMetric({
  name: "chrf",
  description: "The F-score of character 1- to 6-grams over the whole corpus, as sacreBLEU computes it.",
  width: 3 * ORDERS,
  count(prediction, reference, counts) {
    const predicted = charactersOf(prediction);
    const expected = charactersOf(reference);
    // sacreBLEU does not hold an order against a prediction when the reference is too short to have it.
    for (let order = 0; order < Math.min(ORDERS, expected.length); order++) {
      counts[PREDICTED + order] += Math.max(0, predicted.length - order);
      counts[EXPECTED + order] += expected.length - order;
    }
    addNgramMatches(predicted, [expected], counts, ORDERS);
  },
  figure(sums) {
    let precision = 0;
    let recall = 0;
    let orders = 0;
    // Once one side lacks an order, it lacks all longer ones.
    for (; orders < ORDERS && sums[PREDICTED + orders] > 0; orders++) {
      precision += sums[MATCHED + orders] / sums[PREDICTED + orders];
      recall += sums[MATCHED + orders] / sums[EXPECTED + orders];
    }
    if (precision === 0) return 0;
    return (100 * (1 + BETA ** 2) * precision * recall) / (BETA ** 2 * precision + recall) / orders;
  },
});

export const chrfMean = defineMetric({
  name: "chrf-mean",
  description: "The mean of each sample's own chrF.",
  ...meanOf((prediction, reference) => chrf.score([prediction], [reference])),
});

/** The code points, without white space. */
function charactersOf(text: string): number[] {
  const characters: number[] = [];
  for (let at = 0; at < text.length; at++) {
    const character = text.codePointAt(at) as number;
    if (character > 0xffff) at++;
    if (!isSpace(character)) characters.push(character);
  }
  return characters;
}
