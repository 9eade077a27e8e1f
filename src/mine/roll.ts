import type { Sample } from "../dataset/sample.js";
import { countTree } from "../tree/metrics.js";

/** What became of each candidate of a batch, for a study to match samples across parsers. */
export interface Roll {
  /** Of the samples that were written, in order. */
  readonly ids: string[];
  readonly labels: string[];
  /** What `countTree` gives, for one sample after another. */
  readonly treeCounts: number[];
  /** By id: the filter's name, or the label's reason. */
  readonly dropped: Map<string, string>;
}

export function emptyRoll(): Roll {
  return { ids: [], labels: [], treeCounts: [], dropped: new Map() };
}

export function enrol(roll: Roll, { id, label, tree, tokens }: Sample): void {
  roll.ids.push(id);
  roll.labels.push(label);
  roll.treeCounts.push(...countTree(tree, tokens));
}
