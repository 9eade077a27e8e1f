import { join } from "node:path";
import { evaluate } from "../evaluate/evaluate.js";
import { labelText } from "../metrics/label-text.js";
import { sampleF1 } from "../metrics/subtoken-f1.js";
import type { TrainingConfig } from "../models/config.js";
import { loadModel } from "../models/load-model.js";
import type { Outcomes } from "../models/scoring.js";
import type { TrainingProgress } from "../models/training/events.js";
import { train } from "../models/training/train.js";
import { writeWhole } from "../runtime/output/whole-file.js";
import { comparedMetrics, SAMPLE_F1 } from "./compared-metrics.js";
import type { TaskEvents } from "./events.js";
import type { FinishedRun, MetricValues } from "./report/types.js";
import { PREDICTIONS_FILE } from "./study-files.js";

const LABEL_METRICS = ["precision", "recall", "f1", "f1-mean", "chrf", "accuracy"];

export interface TrainingTask {
  readonly kind: "train";
  readonly dataset: string;
  readonly folder: string;
  readonly config: TrainingConfig;
  readonly resume: boolean;
}

export interface TrainingResult {
  readonly figures: FinishedRun;
  readonly baseline: MetricValues;
  readonly unchangedInput?: MetricValues;
  /** For the bootstrap: each test sample's F1, or under another metric the answers. */
  readonly sampleScores?: readonly number[];
  readonly answers?: Pick<Outcomes, "references" | "predictions">;
  readonly warnings: readonly string[];
}

export async function trainAndScore(
  { dataset, folder, config, resume }: TrainingTask,
  { onProgress, signal }: TaskEvents,
): Promise<TrainingResult> {
  const warnings = new Set<string>();
  const onWarning = (warning: string): void => void warnings.add(warning);
  const onTraining = ({ phase, epoch, done, total }: TrainingProgress): void => {
    if (phase === "copies") return onProgress(0, "looking for copies");
    if (phase === "vocabularies") return onProgress(0, "making vocabularies");
    const place = `epoch ${epoch} of ${config.epochs}`;
    if (phase === "train") onProgress((epoch - 1 + done / total) / config.epochs, place);
    else onProgress(epoch / config.epochs, `validating ${place}`);
  };
  const options = { resume, force: !resume, signal, onWarning, onProgress: onTraining };
  const { history, best, parameters, backend } = await train(dataset, folder, config, options);

  const isByF1 = comparedMetrics(config).bootstrapMetric === SAMPLE_F1;
  const model = await loadModel(folder, { backend: config.backend, onWarning });
  const { metrics, baseline, unchangedInput, verdict, predictions } = await evaluate(model, dataset, {
    holdout: "test",
    metrics: isByF1 ? LABEL_METRICS : undefined,
    onWarning,
    onProgress() {
      signal?.throwIfAborted();
      onProgress(1, "testing");
    },
  }).finally(() => model.close());
  const lines = predictions.map(
    ({ id, reference, prediction, score }) => `${JSON.stringify({ id, reference, prediction, score })}\n`,
  );
  await writeWhole(join(folder, PREDICTIONS_FILE), lines.join(""));

  const [references, given] = [predictions.map((own) => own.reference), predictions.map((own) => own.prediction)];
  const seconds = history.reduce((sum, epoch) => sum + epoch.seconds, 0);
  return {
    figures: {
      metrics,
      isCollapsed: verdict.isCollapsed,
      beatsBaseline: verdict.beatsBaseline,
      unchangedInput: verdict.unchangedInput,
      epochs: history.length,
      bestEpoch: best.epoch,
      seconds,
      parameters,
      backend: backend?.description ?? "none",
    },
    baseline: baseline?.metrics ?? {},
    unchangedInput,
    ...(isByF1
      ? { sampleScores: given.map((own, at) => sampleF1(labelText(own), labelText(references[at]))) }
      : { answers: { references, predictions: given } }),
    warnings: [...warnings],
  };
}
