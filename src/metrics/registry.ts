import { UsageError } from "../core/errors.js";
import { requireNamed } from "../core/suggest.js";
import { bleu, bleuCodexglue, bleuConala, bleuSummary } from "./bleu.js";
import { chrf, chrfMean } from "./chrf.js";
import { classMeasures, type ClassMeasure } from "./class-measures.js";
import { codeBleu } from "./codebleu/codebleu.js";
import type { Measure, Metric } from "./metric.js";
import { mapAtR, mrr } from "./ranking.js";
import { f1, f1Mean, precision, recall } from "./subtoken-f1.js";
import { accuracy, binaryF1 } from "./whole-labels.js";

/** The metrics that need only the text, and no parser. */
export const metrics: readonly Metric[] = [
  ...[precision, recall, f1, f1Mean, chrf, chrfMean, accuracy],
  ...[bleu, bleuConala, bleuCodexglue, bleuSummary, mapAtR, mrr, binaryF1],
];

export const measures: readonly Measure[] = [...metrics, codeBleu];

/** What `score` takes. */
export const allMeasures: readonly (Measure | ClassMeasure)[] = [...measures, ...classMeasures];

export function findAnyMeasure(name: string): Measure | ClassMeasure {
  return requireNamed("metric", name, allMeasures);
}

export function findMeasure(name: string): Measure {
  const measure = findAnyMeasure(name);
  if (!("ofAnswers" in measure)) return measure;
  throw new UsageError(
    `${measure.name} is of a whole set of classes, so only \`score\` and a plain \`evaluate\` give it.`,
  );
}

export function findMetric(name: string): Metric {
  const measure = findMeasure(name);
  if (measure !== codeBleu) return measure as Metric;
  throw new UsageError("codebleu needs a parser and a language, so only `score` and `evaluate` can compute it.");
}
