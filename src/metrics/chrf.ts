import { defineMetric, meanOf } from "./metric.js";
import { addNgramMatches } from "./ngram-matches.js";
import { wordsOf } from "./words.js";

const ORDERS = 6;
/** How many times as much recall weighs as precision. */
const BETA = 2;

/** Numbers of character n-grams, by order. */
interface NgramCounts {
  readonly predicted: number[];
  readonly expected: number[];
  readonly matched: number[];
}

export const chrf = defineMetric({
  name: "chrf",
  description: "The F-score of character 1- to 6-grams over the whole corpus, as sacreBLEU computes it.",
  score: (predictions, references) => fScore(countNgrams(predictions, references)),
});

export const chrfMean = defineMetric({
  name: "chrf-mean",
  description: "The mean of each sample's own chrF.",
  score: meanOf(sampleChrf),
});

/** From 0 to 100. */
export function sampleChrf(prediction: string, reference: string): number {
  return fScore(countNgrams([prediction], [reference]));
}

function countNgrams(predictions: readonly string[], references: readonly string[]): NgramCounts {
  const zeros = (): number[] => new Array<number>(ORDERS).fill(0);
  const counts = { predicted: zeros(), expected: zeros(), matched: zeros() };
  predictions.forEach((prediction, at) => {
    const predicted = charactersOf(prediction);
    const expected = charactersOf(references[at]);
    // sacreBLEU does not hold an order against a prediction when the reference is too short to have it.
    for (let order = 0; order < Math.min(ORDERS, expected.length); order++) {
      counts.predicted[order] += Math.max(0, predicted.length - order);
      counts.expected[order] += expected.length - order;
    }
    addNgramMatches(predicted, expected, counts.matched);
  });
  return counts;
}

/** The code points, without white space. */
function charactersOf(text: string): number[] {
  const characters: number[] = [];
  for (const word of wordsOf(text)) {
    for (let at = 0; at < word.length; at++) {
      const character = word.codePointAt(at) as number;
      characters.push(character);
      if (character > 0xffff) at++;
    }
  }
  return characters;
}

function fScore({ predicted, expected, matched }: NgramCounts): number {
  let precision = 0;
  let recall = 0;
  let orders = 0;
  // An order that one side lacks has no longer order after it.
  for (; orders < ORDERS && predicted[orders] > 0; orders++) {
    precision += matched[orders] / predicted[orders];
    recall += matched[orders] / expected[orders];
  }
  if (precision === 0) return 0;
  return (100 * (1 + BETA ** 2) * precision * recall) / (BETA ** 2 * precision + recall) / orders;
}
