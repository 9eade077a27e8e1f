import { findMeasure } from "../metrics/registry.js";
import { countSamples, type SampleCounts } from "../metrics/sample-counts.js";

/** Both as metrics read them. */
export interface AnswerPair {
  readonly prediction: string;
  readonly reference: string;
}

export function countBy(metric: string, pairs: readonly AnswerPair[], language: string): Promise<SampleCounts> {
  const [predictions, references] = [pairs.map((own) => own.prediction), pairs.map((own) => own.reference)];
  return countSamples(findMeasure(metric), predictions, references, { language });
}

export async function figuresBy(
  metrics: readonly string[],
  pairs: readonly AnswerPair[],
  language: string,
): Promise<Record<string, number>> {
  const figures: Record<string, number> = {};
  for (const metric of metrics) figures[findMeasure(metric).name] = (await countBy(metric, pairs, language)).figure();
  return figures;
}
