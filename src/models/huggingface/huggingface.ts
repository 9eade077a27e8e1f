import type { ModelKind } from "../model-kind.js";
import { isSearch, modelTasks } from "../model.js";
import { MODEL_FILES } from "../saved/model-files.js";
import { huggingFaceOptions } from "./options.js";

const { vocabularies, fingerprints, checkpoint, log, curves } = MODEL_FILES;
const WRITING_KEYS = ["maxLabelTokens", "separator", "beam"];

export const huggingface: ModelKind<ReturnType<typeof huggingFaceOptions>> = {
  name: "huggingface",
  description:
    "Fine-tunes a pretrained encoder, encoder-decoder or decoder on code as text. Its `batchParts` run one after another, to save memory. See [Fine-tuning](docs/guides/fine-tuning.md).",
  storages: ["tokens", "parquet"],
  options: huggingFaceOptions,
  argument: "pretrained",
  check: ({ pretrained }) =>
    pretrained.trim() ? undefined : "name the model to start from, as in huggingface:microsoft/codebert-base.",
  defaults: { epochs: 3, batchSize: 16, batchParts: 1, learningRate: 0.00005, weightDecay: 0.01, clipNorm: 1 },
  small: { maxInputTokens: 128, maxLabelTokens: 64 },
  tasks: modelTasks,
  readsCode: true,
  readsPairs: true,
  runsCode: true,
  needsValidation: true,
  // Its card lists those that transformers writes.
  files: [vocabularies, fingerprints, checkpoint, log, curves],
  unusedKeys: ({ task }) => ({
    huggingface: ["backend", "maxLabels", "minWordCount"],
    [task]: [
      ...(task === "generation" ? [] : WRITING_KEYS),
      ...(task === "classification" ? [] : ["classWeights"]),
      // The rest of a batch are a sample's wrong matches, so it stays whole.
      isSearch(task) ? "batchParts" : "temperature",
    ],
  }),
  train: async (run) => (await import("./fine-tune.js")).fineTune(run),
  open: async (...all) => (await import("./predictor.js")).openFineTuned(...all),
};
