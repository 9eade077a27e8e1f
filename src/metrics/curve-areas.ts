// The areas under each class's ROC curve and precision-recall curve, against all other classes.
import { countBelow } from "../core/int-arrays.js";
import { percent } from "./confusion.js";

/** From 0 to 100. */
export interface CurveAreas {
  /** How often a sample of the class has a higher probability of it than another sample does, a tie counting half. */
  readonly auc: number;
  /** Average precision: over the class's samples, the mean precision with that sample's probability as the threshold. */
  readonly prAuc: number;
}

/**
 * Null for a class with no sample or with every sample. `actual` is each sample's class, and may be `classCount` or more
 * for a class that has no probability. Each sample counts as often as `times` says, by default once.
 *
 * Only a class's own samples are sorted, so the probabilities are read once, in the order that they are stored.
 */
export function areasByClass(
  classCount: number,
  actual: readonly number[],
  probabilities: readonly Float32Array[],
  times?: Int32Array,
): (CurveAreas | null)[] {
  const own = Array.from({ length: classCount }, (): number[] => []);
  actual.forEach((index, sample) => {
    if (index >= classCount) return;
    for (let left = times?.[sample] ?? 1; left > 0; left--) own[index].push(probabilities[sample][index]);
  });
  const positives = own.map((scores) => Float32Array.from(scores).sort());

  const wins = new Float64Array(classCount);
  // For each class: at N, how many other samples reach exactly the N lowest of its own.
  const reaching = positives.map(({ length }) => new Float64Array(length + 1));
  let samples = 0;
  probabilities.forEach((scores, sample) => {
    const weight = times?.[sample] ?? 1;
    samples += weight;
    for (let index = 0; index < classCount && weight > 0; index++) {
      const [ascending, score] = [positives[index], scores[index]];
      if (index === actual[sample] || ascending.length === 0) continue;
      const notAbove = score < ascending[0] ? 0 : countBelow(ascending, score, true);
      const ties = notAbove > 0 && ascending[notAbove - 1] === score ? notAbove - countBelow(ascending, score) : 0;
      wins[index] += weight * (ascending.length - notAbove + ties / 2);
      reaching[index][notAbove] += weight;
    }
  });

  return positives.map((ascending, index) => {
    const pairs = ascending.length * (samples - ascending.length);
    if (pairs === 0) return null;
    return { auc: percent(wins[index], pairs), prAuc: averagePrecision(ascending, reaching[index]) };
  });
}

function averagePrecision(ascending: Float32Array, reaching: Float64Array): number {
  let [sum, falsePositives] = [0, 0];
  for (let at = ascending.length - 1; at >= 0; at--) {
    falsePositives += reaching[at + 1];
    const truePositives = ascending.length - countBelow(ascending, ascending[at]);
    sum += truePositives / (truePositives + falsePositives);
  }
  return percent(sum, ascending.length);
}
