// From "CodeBLEU: a Method for Automatic Evaluation of Code Synthesis", by Ren et al.
import { brevityPenalty, geometricMean, ORDERS } from "../bleu.js";
import { percent } from "../confusion.js";
import type { Measure } from "../metric.js";

/** Offsets into a sample's counts. The first four have one for each order, the others two: matched and total. */
export const COUNTS = {
  matched: 0,
  predicted: ORDERS,
  recalled: 2 * ORDERS,
  expected: 3 * ORDERS,
  weightedWords: 4 * ORDERS,
  lengths: 4 * ORDERS + 2,
  subtrees: 4 * ORDERS + 4,
  flows: 4 * ORDERS + 6,
} as const;

const IN_PLACE_OF_NO_MATCH = 0.1;

function parts(sums: Float64Array): Record<string, number | null> {
  const { matched, predicted, recalled, expected, weightedWords, lengths, subtrees, flows } = COUNTS;
  const share = (order: number, hits: number, totals: number): number =>
    (sums[hits + order] || IN_PLACE_OF_NO_MATCH) / sums[totals + order];
  const recall = (order: number): number =>
    order === 0 ? sums[weightedWords] / sums[weightedWords + 1] : share(order, recalled, expected);
  const hasMatch = sums[matched] > 0;
  return {
    ngrams: hasMatch
      ? brevityPenalty(sums[lengths], sums[lengths + 1]) * geometricMean((order) => share(order, matched, predicted))
      : 0,
    weightedNgrams: hasMatch ? geometricMean(recall) : 0,
    syntax: percent(sums[subtrees], sums[subtrees + 1]),
    dataFlow: sums[flows + 1] === 0 ? null : percent(sums[flows], sums[flows + 1]),
  };
}

export const codeBleu: Measure = {
  name: "codebleu",
  description:
    "The mean of BLEU, recall that favours keywords, and the shares of subtrees and of data flow that match.",
  width: COUNTS.flows + 2,
  parts,
  figure(sums) {
    const present = Object.values(parts(sums)).filter((part) => part !== null);
    return present.reduce((sum, part) => sum + part) / present.length;
  },
};
