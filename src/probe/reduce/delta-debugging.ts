// ddmin, from "Simplifying and Isolating Failure-Inducing Input", by Zeller and Hildebrandt.
import type { Judge } from "./judge.js";
import { without, type Unit } from "./units.js";

/** It ends when no single unit can go. */
export async function deltaDebug(given: readonly Unit[], judge: Judge): Promise<readonly Unit[]> {
  let units = given;
  for (let parts = 2; units.length > 1 && !judge.isSpent;) {
    const found = await firstThatHolds(units, parts, judge);
    if (!found && parts >= units.length) break;
    units = found?.units ?? units;
    parts = Math.min(units.length, found ? found.parts : 2 * parts);
  }
  return units;
}

async function firstThatHolds(
  units: readonly Unit[],
  parts: number,
  judge: Judge,
): Promise<{ units: Unit[]; parts: number } | undefined> {
  const bound = (part: number): number => Math.floor((part * units.length) / parts);
  for (const isComplement of [false, true]) {
    for (let part = 0; part < parts && !judge.isSpent; part++) {
      const [from, to] = [bound(part), bound(part + 1)];
      const left = isComplement ? without(units, from, to) : without(units.slice(0, to), 0, from);
      if ((await judge.weigh(left)).holds) return { units: left, parts: isComplement ? Math.max(2, parts - 1) : 2 };
    }
  }
  return undefined;
}
