import type { Predictor } from "../predictor.js";
import { openBackend, type Backend, type BackendOptions } from "../backends/registry.js";
import { fixedRandom } from "../network-spec.js";
import { retrieval, type RetrievalConfig } from "../retrieval/retrieval.js";
import { retrievalShapes, Retriever } from "../retrieval/retriever.js";
import {
  MODEL_FILES,
  readNetworkSpec,
  readExamples,
  readTensorFile,
  readWords,
  type ModelCard,
  type WeightsMetadata,
} from "./model-files.js";

export interface OpenedPredictor {
  readonly predictor: Predictor;
  readonly notes: WeightsMetadata;
  readonly backend: Backend | null;
}

export async function openPredictor(
  folder: string,
  card: ModelCard,
  options: BackendOptions & { readonly backend?: string },
): Promise<OpenedPredictor> {
  if (card.config.name === retrieval.name) {
    const config = card.config as RetrievalConfig;
    const { words } = await readWords(folder, card);
    const { values, notes } = await readTensorFile<WeightsMetadata>(
      folder,
      MODEL_FILES.weights,
      retrievalShapes(config, words),
    );
    return { predictor: new Retriever(config, words, await readExamples(folder, card), values), notes, backend: null };
  }
  const spec = await readNetworkSpec(folder, card);
  const { values, notes } = await readTensorFile<WeightsMetadata>(folder, MODEL_FILES.weights, spec.weights);
  const backend = await openBackend(options.backend, options);
  const { Network } = await import("../network.js");
  const network = new Network(spec, values);
  const predictor: Predictor = {
    classes: card.config.task === "classification" ? spec.plan.words.labels : undefined,
    run: (samples, questions) => network.run(spec.batch(samples, fixedRandom), questions),
    countUnseen: (sample, unseen) => spec.countUnseen(sample, unseen),
    canGive: (label) => spec.canGive(label),
    dispose: () => network.dispose(),
  };
  return { predictor, notes, backend };
}
