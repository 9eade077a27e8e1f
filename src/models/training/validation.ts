import { constantLabel, writesText, type ModelCard } from "../saved/model-files.js";
import { decidingMetric, scoreOutcomes, usualMetrics, type Outcomes } from "../scoring.js";
import { judge } from "../verdict.js";
import { textAsLabel } from "../words/text.js";
import type { EpochRecord } from "./events.js";
import { forEachSample, type SampleSet } from "./training-data.js";

export type ValidationScores = Pick<EpochRecord, "metrics" | "score" | "verdict">;

/** The figures of an epoch on the validation samples, of which retrieval may have none. `answers` are in their order. */
export async function scoreValidation(card: ModelCard, val: SampleSet, answers: Outcomes): Promise<ValidationScores> {
  if (answers.references.length === 0) return { metrics: {}, score: 0 };
  const outcomes = { ...answers, isText: writesText(card) };
  const { metrics } = scoreOutcomes(outcomes, usualMetrics(card.config.task, outcomes.isText));
  const inputs = outcomes.isText ? await inputsOf(val) : undefined;
  const verdict = judge(outcomes, (metric) => constantLabel(card, metric), inputs);
  return { metrics, score: metrics[decidingMetric(card)] ?? 0, verdict };
}

async function inputsOf(samples: SampleSet): Promise<string[]> {
  const inputs: string[] = [];
  // With no signal, since a stop here would skip the checkpoint.
  await forEachSample(samples, {}, ({ text = "" }) => inputs.push(textAsLabel(text)));
  return inputs;
}
