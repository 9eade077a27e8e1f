// What shows only over many samples: that rows are functions, or that the wrong column was named.
import { grouped } from "../core/counting.js";
import type { Sample } from "../dataset/sample.js";
import { maskOf } from "../parsers/name-uses.js";
import type { Steps } from "./steps.js";

/** How many samples have each, before copies are dropped. */
export type SampleStats = Record<"samples" | "functions" | "withErrors" | "labelledByName", number>;

// Real C has macros in a third of its functions, and a few samples tell nothing.
const MOST = 0.8;
const FEWEST = 10;

export function emptyStats(): SampleStats {
  return { samples: 0, functions: 0, withErrors: 0, labelledByName: 0 };
}

export function countSample(stats: SampleStats, sample: Sample, { step, options }: Steps["label"]): void {
  stats.samples++;
  if (sample.hasSyntaxError) stats.withErrors++;
  if (!sample.function) return;
  stats.functions++;
  if (step.unit !== "row" || maskOf(options.mask)) return;
  if (sample.writtenLabel.split(/[.:#]/).at(-1) === sample.function.name) stats.labelledByName++;
}

export function statsWarnings({ samples, withErrors, labelledByName }: SampleStats, areRows: boolean): string[] {
  const isCommon = (amount: number): boolean => areRows && samples >= FEWEST && amount > MOST * samples;
  const share = (amount: number): string => `${grouped(amount)} of ${grouped(samples)} samples`;
  return [
    isCommon(withErrors) &&
      `${share(withErrors)} hold a syntax error. Check the language, and that the right column is the code.`,
    isCommon(labelledByName) &&
      `In ${share(labelledByName)} the label is the function's name, which the code gives away. Use the label "function name", or set label.mask.`,
  ].filter((warning) => warning !== false);
}
