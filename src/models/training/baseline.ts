import { Random } from "../../core/random.js";
import type { TrainingConfig } from "../config.js";
import { bestConstants } from "../constant-answers.js";
import type { ConstantLabels } from "../saved/model-files.js";
import { writesText } from "../saved/model-files.js";
import { openSamples } from "./sample-file.js";
import type { TrainingData } from "./training-data.js";

// The search takes time by the characters that it compares. This is some 4,000 names.
const ENOUGH_CHARACTERS = 60_000;
const [LEAST_LABELS, MOST_LABELS] = [300, 4000];

/** From training labels that are drawn at random. Among classes the commonest is best, so nothing is searched. */
export async function findConstantLabels(
  { origin, train }: TrainingData,
  config: TrainingConfig,
): Promise<ConstantLabels | undefined> {
  if (config.task !== "generation") return undefined;
  const labels: string[] = [];
  let characters = 0;
  const reader = await openSamples(train.file);
  try {
    // Not by the run's seed, so that all seeds have one baseline.
    for (const line of new Random(0, "baseline").shuffle(train.lines.slice()).subarray(0, MOST_LABELS)) {
      const { label } = reader.sample(line);
      labels.push(label);
      characters += label.length;
      if (characters >= ENOUGH_CHARACTERS && labels.length >= LEAST_LABELS) break;
    }
  } finally {
    reader.close?.();
  }
  return bestConstants(labels, writesText({ config, unit: "columns" in origin ? "pair" : origin.manifest.unit }));
}
