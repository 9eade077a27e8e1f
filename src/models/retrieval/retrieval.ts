// After "Retrieval on Source Code: A Neural Code Search", by Sachdev et al.
import type { ModelKind } from "../model-kind.js";
import { MODEL_FILES } from "../saved/model-files.js";
import { retrievalOptions } from "./options.js";
import { openRetriever } from "./retriever.js";
import { trainRetrieval } from "./train-retrieval.js";

const NETWORK_KEYS = [
  "classWeights",
  "patience",
  "batchSize",
  "learningRateDecay",
  "clipNorm",
  "maxLabels",
  "backend",
  "checkpointMinutes",
];
const WORD2VEC_KEYS = ["size", "epochs", "learningRate", "seed", "distance", "embeddingSize", "window"];

export const retrieval: ModelKind<ReturnType<typeof retrievalOptions>> = {
  name: "retrieval",
  otherNames: ["CodeSearch"],
  description:
    "Gives the answer of the training sample whose input is nearest. Of the shared keys it takes `size`, `epochs`, `learningRate`, `minWordCount`, `validationShare`, `language` and `seed`.",
  storages: ["tokens"],
  options: retrievalOptions,
  defaults: { epochs: 100, learningRate: 0.025 },
  small: { embeddingSize: 100, epochs: 20 },
  tasks: ["generation"],
  // It chooses no best epoch.
  needsValidation: false,
  files: [
    MODEL_FILES.vocabularies,
    MODEL_FILES.examples,
    MODEL_FILES.fingerprints,
    MODEL_FILES.weights,
    MODEL_FILES.log,
  ],
  unusedKeys: ({ vectors }) => ({
    retrieval: NETWORK_KEYS,
    "retrieval by tfidf": vectors === "tfidf" ? WORD2VEC_KEYS : [],
  }),
  train: trainRetrieval,
  open: openRetriever,
};
