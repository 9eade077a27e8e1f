import type { TrainingConfig } from "../models/config.js";
import { decidingMetric } from "../models/scoring.js";
import type { ModelFigures } from "./report/types.js";

/** The one metric that the bootstrap draws as a score for each sample. For the others it needs the answers. */
export const SAMPLE_F1 = "f1-mean";

/** Parsers are ranked by the metric that chooses the best epoch. */
export function comparedMetrics(config: TrainingConfig): Pick<ModelFigures, "metric" | "bootstrapMetric"> {
  // A study has no pairs, and files are scored as functions are.
  const metric = decidingMetric({ config, unit: "function" });
  return { metric, bootstrapMetric: metric === "f1" ? SAMPLE_F1 : metric };
}
