import { classSpeller } from "../../core/classes.js";
import { UsageError } from "../../core/errors.js";
import { suggest } from "../../core/suggest.js";
import { escapeLabel } from "../../tree/escape.js";
import type { TrainingConfig } from "../config.js";

/** The weight in the loss of each class that does not weigh 1. `counts` has each class's training samples. */
export function weighClasses(
  counts: ReadonlyMap<string, number>,
  { classWeights }: TrainingConfig,
): Record<string, number> {
  const classes = [...counts.keys()];
  if (classes.length < 2) {
    throw new UsageError(
      `Classification needs two classes or more, but the training samples have only "${classes[0]}".`,
    );
  }
  if (classWeights === "none") return {};
  if (classWeights === "balanced") {
    const mean = [...counts.values()].reduce((sum, count) => sum + count) / counts.size;
    return Object.fromEntries(Array.from(counts, ([label, count]) => [label, mean / count]));
  }
  return Object.fromEntries(
    Object.entries(classWeights).map(([written, weight]) => {
      const label = [written, classSpeller(classes)(escapeLabel(written))].find((spelling) =>
        classes.includes(spelling),
      );
      if (label) return [label, weight];
      throw new UsageError(
        `classWeights: no training sample has the label "${written}". ${suggest(written, classes.slice(0, 20))}`,
      );
    }),
  );
}
