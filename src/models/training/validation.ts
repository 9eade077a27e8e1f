import { constantLabel, writesText, type ModelCard } from "../saved/model-files.js";
import { decidingMetric, scoreOutcomes, usualMetrics, type Outcomes } from "../scoring.js";
import { judge } from "../verdict.js";
import type { EpochRecord } from "./events.js";

export type ValidationScores = Pick<EpochRecord, "metrics" | "score" | "verdict">;

/** The figures of an epoch on the validation samples, of which retrieval may have none. */
export function scoreValidation(card: ModelCard, answers: Outcomes): ValidationScores {
  if (answers.references.length === 0) return { metrics: {}, score: 0 };
  const outcomes = { ...answers, isText: writesText(card) };
  const { metrics } = scoreOutcomes(outcomes, usualMetrics(card.config.task, outcomes.isText));
  const verdict = judge(outcomes, (metric) => constantLabel(card, metric));
  return { metrics, score: metrics[decidingMetric(card)] ?? 0, verdict };
}
