import type { Answerer } from "../answerer.js";
import { openBackend, type Backend, type BackendOptions } from "../backends/registry.js";
import { steadyDraw } from "../blueprint.js";
import { retrieval, type RetrievalConfig } from "../retrieval/retrieval.js";
import { retrievalShapes, Retriever } from "../retrieval/retriever.js";
import {
  FILES,
  readBlueprint,
  readExamples,
  readTensorFile,
  readWords,
  type ModelCard,
  type WeightNotes,
} from "./model-files.js";

export interface OpenAnswerer {
  readonly answerer: Answerer;
  readonly notes: WeightNotes;
  readonly backend: Backend | null;
}

export async function openAnswerer(
  folder: string,
  card: ModelCard,
  options: BackendOptions & { readonly backend?: string },
): Promise<OpenAnswerer> {
  if (card.config.name === retrieval.name) {
    const config = card.config as RetrievalConfig;
    const { words } = await readWords(folder, card);
    const { values, notes } = await readTensorFile<WeightNotes>(folder, FILES.weights, retrievalShapes(config, words));
    return { answerer: new Retriever(config, words, await readExamples(folder, card), values), notes, backend: null };
  }
  const blueprint = await readBlueprint(folder, card);
  const { values, notes } = await readTensorFile<WeightNotes>(folder, FILES.weights, blueprint.weights);
  const backend = await openBackend(options.backend, options);
  const { Network } = await import("../network.js");
  const network = new Network(blueprint, values);
  const answerer: Answerer = {
    classes: card.config.task === "classification" ? blueprint.plan.words.labels : undefined,
    answer: (samples, questions) => network.answer(blueprint.batch(samples, steadyDraw), questions),
    countUnseen: (sample, unseen) => blueprint.countUnseen(sample, unseen),
    canGive: (label) => blueprint.canGive(label),
    dispose: () => network.dispose(),
  };
  return { answerer, notes, backend };
}
