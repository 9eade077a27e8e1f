// Four computations that are each published as BLEU. They differ in their words, smoothing and averaging.
import { defineMetric, meanOf, type MetricDefinition } from "./metric.js";
import { addNgramMatches } from "./ngram-matches.js";
import { numberWords, wordsOf } from "./words.js";

export const ORDERS = 4;

// A sample's counts: the n-grams that match and those predicted, each by order, then the reference's words.
export const [MATCHED, PREDICTED, EXPECTED_WORDS] = [0, ORDERS, 2 * ORDERS];
export const BLEU_WIDTH = EXPECTED_WORDS + 1;

/** Picks the length that the brevity penalty goes by. */
type LengthRule = (lengths: readonly number[], predicted: number) => number;

const shortestLength: LengthRule = (lengths) => lengths.reduce((least, length) => Math.min(least, length));

/** The shorter wins a tie. */
export const closestLength: LengthRule = (lengths, predicted) =>
  lengths.reduce((best, length) =>
    (Math.abs(length - predicted) - Math.abs(best - predicted) || length - best) < 0 ? length : best,
  );

export function countNgrams(
  predicted: ArrayLike<number>,
  expected: readonly ArrayLike<number>[],
  counts: Float64Array,
  pickLength = shortestLength,
): void {
  addNgramMatches(predicted, expected, counts, ORDERS);
  for (let order = 0; order < ORDERS; order++) counts[PREDICTED + order] += Math.max(0, predicted.length - order);
  counts[EXPECTED_WORDS] += pickLength(
    expected.map(({ length }) => length),
    predicted.length,
  );
}

function counting(
  split: (text: string) => string[],
  pickLength?: LengthRule,
): Required<Pick<MetricDefinition, "width" | "count" | "countSeveral">> {
  const countSeveral = (prediction: string, references: readonly string[], counts: Float64Array): void =>
    countNgrams(...numberWords(split(prediction), references.map(split)), counts, pickLength);
  return {
    width: BLEU_WIDTH,
    count: (prediction, reference, counts) => countSeveral(prediction, [reference], counts),
    countSeveral,
  };
}

export function brevityPenalty(predictedWords: number, expectedWords: number): number {
  if (predictedWords === 0) return 0;
  return predictedWords > expectedWords ? 1 : Math.exp(1 - expectedWords / predictedWords);
}

/** From 0 to 100. `precisionAt` counts orders from 0. */
export function geometricMean(precisionAt: (order: number) => number, orders = ORDERS): number {
  let logSum = 0;
  for (let order = 0; order < orders; order++) logSum += Math.log(precisionAt(order)) / orders;
  return 100 * Math.exp(logSum);
}

function penaltyOf(sums: Float64Array): number {
  return brevityPenalty(sums[PREDICTED], sums[EXPECTED_WORDS]);
}

/** Smoothing: the first order without a match counts 1/2 of a match, the next 1/4, and so on. */
function withExponentialSmoothing(sums: Float64Array, orders: number): number {
  if (sums[MATCHED] === 0 || sums[PREDICTED + orders - 1] === 0) return 0;
  let standIn = 1;
  return penaltyOf(sums) * geometricMean((order) => (sums[order] || (standIn /= 2)) / sums[PREDICTED + order], orders);
}

export const bleu = defineMetric({
  name: "bleu",
  description: "sacreBLEU's corpus BLEU-4 on white-space tokens, with its exponential smoothing.",
  ...counting(wordsOf, closestLength),
  figure: (sums) => withExponentialSmoothing(sums, ORDERS),
  sampleFigure: (counts) => withExponentialSmoothing(counts, Math.min(ORDERS, counts[PREDICTED])),
});

export function conalaWords(text: string): string[] {
  return wordsOf(
    text
      .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
      .replace(/["']/g, "`")
      .replace(/\W/gu, " $& "),
  );
}

export const bleuConala = defineMetric({
  name: "bleu-conala",
  description: "The CoNaLa challenge's corpus BLEU-4: unsmoothed, with a token for each sign and each part of a name.",
  ...counting(conalaWords),
  figure: (sums) => penaltyOf(sums) * geometricMean((order) => sums[order] / (sums[PREDICTED + order] || 1)),
});

export const bleuCodexglue = defineMetric({
  name: "bleu-codexglue",
  description:
    "CodeXGLUE's corpus BLEU-4 for repair, translation and generation: white-space tokens, one added to all counts.",
  ...counting(wordsOf),
  figure: (sums) => penaltyOf(sums) * geometricMean((order) => (sums[order] + 1) / (sums[PREDICTED + order] + 1)),
});

/** Runs of letters and digits, and each other sign. Underscores split too. */
function summaryWords(text: string): string[] {
  return wordsOf(text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, " $& "));
}

function summaryScore(prediction: string, references: readonly string[]): number {
  const counts = new Float64Array(BLEU_WIDTH);
  counting(summaryWords).countSeveral(prediction, references, counts);
  const precisionAt = (order: number): number => {
    const added = order > 0 || counts[PREDICTED] === 0 ? 1 : 0;
    return (counts[order] + added) / (counts[PREDICTED + order] + added);
  };
  return brevityPenalty(counts[PREDICTED] + 1, counts[EXPECTED_WORDS] + 1) * geometricMean(precisionAt);
}

export const bleuSummary = defineMetric({
  name: "bleu-summary",
  description: "CodeXGLUE's BLEU-4 for summaries: the mean of smoothed sentence scores, in lower case.",
  ...meanOf((prediction, reference: string) => summaryScore(prediction, [reference])),
  countSeveral: meanOf(summaryScore).count,
});
