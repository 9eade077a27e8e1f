// From "Syntax-Guided Program Reduction for Understanding Neural Code Intelligence Models", by Rabin, Hussain and Alipour.
import type { LabelFeatures, Reduction } from "../report/types.js";

export const USUAL_KEY_SHARE = 0.5;

/** The label with the most programs first. */
export function keyFeatures(reductions: readonly Reduction[], keyShare = USUAL_KEY_SHARE): LabelFeatures[] {
  const byLabel = new Map<string, Reduction[]>();
  for (const own of reductions) if (!byLabel.get(own.prediction)?.push(own)) byLabel.set(own.prediction, [own]);
  return Array.from(byLabel, ([label, { length: programs }]) => {
    const counts = new Map<string, number>();
    for (const { features } of byLabel.get(label) ?? [])
      for (const token of features) counts.set(token, (counts.get(token) ?? 0) + 1);
    const all = Array.from(counts, ([token, count]) => ({ token, programs: count })).sort(
      (one, other) => other.programs - one.programs,
    );
    const key = all.filter((feature) => feature.programs >= keyShare * programs);
    return { label, programs, key, sparse: all.slice(key.length) };
  }).sort((one, other) => other.programs - one.programs);
}
