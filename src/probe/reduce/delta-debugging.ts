// ddmin, from "Simplifying and Isolating Failure-Inducing Input", by Zeller and Hildebrandt.
import type { InterestingnessTest } from "./interestingness.js";
import { without, type Unit } from "./units.js";

/** It ends when no single unit can go. */
export async function deltaDebug(given: readonly Unit[], test: InterestingnessTest): Promise<readonly Unit[]> {
  let units = given;
  for (let parts = 2; units.length > 1 && !test.isOutOfBudget;) {
    const found = await firstInteresting(units, parts, test);
    if (!found && parts >= units.length) break;
    units = found?.units ?? units;
    parts = Math.min(units.length, found ? found.parts : 2 * parts);
  }
  return units;
}

async function firstInteresting(
  units: readonly Unit[],
  parts: number,
  test: InterestingnessTest,
): Promise<{ units: Unit[]; parts: number } | undefined> {
  const bound = (part: number): number => Math.floor((part * units.length) / parts);
  for (const isComplement of [false, true]) {
    for (let part = 0; part < parts && !test.isOutOfBudget; part++) {
      const [from, to] = [bound(part), bound(part + 1)];
      const left = isComplement ? without(units, from, to) : without(units.slice(0, to), 0, from);
      if ((await test.run(left)).isInteresting)
        return { units: left, parts: isComplement ? Math.max(2, parts - 1) : 2 };
    }
  }
  return undefined;
}
