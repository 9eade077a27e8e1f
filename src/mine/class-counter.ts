import { addCounter, count, type Counter } from "../core/counting.js";
import type { LabelCount } from "../dataset/manifest.js";

/** Past this many, labels are taken for text and not for classes. */
export const MOST_CLASSES = 1000;

export const WRITTEN = "written";

/** By label as stored: how many were written, and how many lost under each reason. */
export type CountsByClass = Map<string, Counter>;

export function countOutcome(outcomes: CountsByClass, label: string, outcome: string, amount = 1): void {
  const counter = outcomes.get(label) ?? {};
  count(counter, outcome, amount);
  outcomes.set(label, counter);
}

/** A whole run's outcomes by class. */
export class ClassCounter {
  outcomes: CountsByClass = new Map();

  get isKept(): boolean {
    return this.outcomes.size > 0 && this.outcomes.size <= MOST_CLASSES;
  }

  add(part: CountsByClass): void {
    if (this.outcomes.size > MOST_CLASSES) return;
    for (const [label, counter] of part) {
      if (!this.outcomes.has(label)) this.outcomes.set(label, {});
      addCounter(this.outcomes.get(label) as Counter, counter);
    }
  }

  /** For a sample that had been counted as written. */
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
