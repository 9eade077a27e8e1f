import { percent } from "./confusion.js";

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
  const ties = ascending[notAbove - 1] === score ? notAbove - countBelow(ascending, score, false) : 0;
  return ascending.length - notAbove + ties / 2;
}

function countBelow(ascending: Float32Array, score: number, orEqual: boolean): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (orEqual ? ascending[middle] <= score : ascending[middle] < score) low = middle + 1;
    else high = middle;
  }
  return low;
}
