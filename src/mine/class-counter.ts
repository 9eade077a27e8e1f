import { count, type Counter } from "../core/counting.js";
import type { LabelCount } from "../dataset/manifest.js";

/** With more distinct labels than this, they count as text and not as classes. */
export const MOST_CLASSES = 1000;

export const WRITTEN = "written";

/** For each label, as it is stored: how many samples were written, and how many were lost for each reason. */
export type CountsByClass = Map<string, Counter>;

export function countOutcome(outcomes: CountsByClass, label: string, outcome: string, amount = 1): void {
  const counter = outcomes.get(label) ?? {};
  count(counter, outcome, amount);
  outcomes.set(label, counter);
}

/** Adds up the counts of a run's batches, until there are too many labels for them to be classes. */
export class ClassCounter {
  outcomes: CountsByClass = new Map();

  get isKept(): boolean {
    return this.outcomes.size > 0 && this.outcomes.size <= MOST_CLASSES;
  }

  add(part: CountsByClass): void {
    if (this.outcomes.size > MOST_CLASSES) return;
    for (const [label, counter] of part)
      for (const [outcome, amount] of Object.entries(counter)) countOutcome(this.outcomes, label, outcome, amount);
  }

  /** Moves a sample from the written ones to those lost for `reason`. */
  lose(label: string, reason: string): void {
    countOutcome(this.outcomes, label, WRITTEN, -1);
    countOutcome(this.outcomes, label, reason);
  }

  counts(): LabelCount[] | undefined {
    if (!this.isKept) return undefined;
    return [...this.outcomes]
      .sort(([one], [other]) => (one < other ? -1 : 1))
      .map(([label, { [WRITTEN]: written = 0, ...lost }]) => ({ label, written, lost }));
  }
}
