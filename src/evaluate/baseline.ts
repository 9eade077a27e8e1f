import { constantOutcomes, type Figures, type Outcomes } from "../models/scoring.js";

/** What constant answers score. They were chosen on the training samples. */
export interface Baseline {
  /** The best under the metric of the verdict. */
  readonly label: string;
  /** The best under each metric. */
  readonly labels: Readonly<Record<string, string>>;
  /** Each is the score of that metric's own answer. */
  readonly metrics: Figures;
}

/** Scores each distinct answer once, by the metrics under which it is the best. */
export async function scoreConstants(
  outcomes: Outcomes,
  names: readonly string[],
  constantFor: (metric: string) => string,
  score: (outcomes: Outcomes, names: readonly string[]) => Promise<Figures>,
): Promise<Figures> {
  const figures = new Map<string, Figures>();
  for (const label of new Set(names.map(constantFor))) {
    const own = names.filter((name) => constantFor(name) === label);
    figures.set(label, await score(constantOutcomes(outcomes, label), own));
  }
  return Object.fromEntries(names.map((name) => [name, figures.get(constantFor(name))?.[name] ?? null]));
}
