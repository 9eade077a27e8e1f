import { addTally, count, type Tally } from "../core/counting.js";
import type { LabelCount } from "../dataset/manifest.js";

/** Past this many, labels are taken for text and not for classes. */
export const MOST_CLASSES = 1000;

export const WRITTEN = "written";

/** By label as stored: how many were written, and how many lost under each reason. */
export type ClassFates = Map<string, Tally>;

export function countFate(fates: ClassFates, label: string, fate: string, amount = 1): void {
  const tally = fates.get(label) ?? {};
  count(tally, fate, amount);
  fates.set(label, tally);
}

/** A whole run's fates by class. */
export class ClassTally {
  fates: ClassFates = new Map();

  get isKept(): boolean {
    return this.fates.size > 0 && this.fates.size <= MOST_CLASSES;
  }

  add(part: ClassFates): void {
    if (this.fates.size > MOST_CLASSES) return;
    for (const [label, tally] of part) {
      if (!this.fates.has(label)) this.fates.set(label, {});
      addTally(this.fates.get(label) as Tally, tally);
    }
  }

  /** For a sample that had been counted as written. */
  lose(label: string, reason: string): void {
    countFate(this.fates, label, WRITTEN, -1);
    countFate(this.fates, label, reason);
  }

  counts(): LabelCount[] | undefined {
    if (!this.isKept) return undefined;
    return [...this.fates]
      .sort(([one], [other]) => (one < other ? -1 : 1))
      .map(([label, { [WRITTEN]: written = 0, ...lost }]) => ({ label, written, lost }));
  }
}
