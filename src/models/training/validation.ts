import type { PredictorOutput } from "../predictor.js";
import { constantLabel, writesText, type ModelCard } from "../saved/model-files.js";
import { decidingMetric, scoreOutcomes, usualMetrics, type Outcomes } from "../scoring.js";
import { judgeSearch, meanOf, queriesOf, searchAll, searchFigures } from "../search-scores.js";
import { judge } from "../verdict.js";
import { Spelling } from "../words/spelling.js";
import { textAsLabel } from "../words/text.js";
import type { EpochRecord } from "./events.js";
import type { Learner } from "./learner.js";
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

/** `outputs` have the vectors of the validation samples. */
export async function scoreSearchValidation(
  card: ModelCard,
  outputs: AsyncIterable<PredictorOutput>,
  embedLabels: Learner["embedLabels"],
  onPause: () => Promise<void>,
): Promise<ValidationScores & Pick<EpochRecord, "valLoss">> {
  const [labels, vectors] = [[] as string[], [] as Float32Array[]];
  for await (const { label, vector } of outputs) {
    labels.push(label);
    vectors.push(vector as Float32Array);
  }
  const queries = embedLabels && card.config.task === "search" ? await queriesOf(labels, embedLabels) : undefined;
  const results = await searchAll({ labels, vectors, queries }, card.config.temperature as number, onPause);
  const spelling = Spelling.ofModel(card);
  const shown = spelling.isText ? labels.map((label) => spelling.textOf(label)) : labels;
  const verdict = judgeSearch(results, shown, decidingMetric(card));
  const valLoss = meanOf(results.map(({ loss }) => loss));
  return { metrics: searchFigures(results), score: verdict.score, verdict, valLoss };
}

async function inputsOf(samples: SampleSet): Promise<string[]> {
  const inputs: string[] = [];
  // With no signal, since a stop here would skip the checkpoint.
  await forEachSample(samples, {}, ({ text = "" }) => inputs.push(textAsLabel(text)));
  return inputs;
}
