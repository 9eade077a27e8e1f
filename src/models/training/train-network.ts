import { jsonText } from "../../runtime/output/whole-file.js";
import type { Architecture } from "../architecture.js";
import { openBackend } from "../backends/registry.js";
import type { TrainingOutcome, TrainingContext } from "../model-kind.js";
import { noneUnseen } from "../model.js";
import { readNetworkSpec } from "../network-spec.js";
import { checkFitsInMemory, countParameters, denseOf, initialValues } from "../nn/weight-specs.js";
import { MODEL_FILES } from "../saved/model-files.js";
import { encodeTensors } from "../saved/tensor-file.js";
import { newRunState, readCheckpoint } from "./checkpoint.js";
import type { TrainingStart } from "./events.js";
import { publishModel } from "./new-model.js";
import { newNetwork } from "./new-network.js";
import { partCount } from "./parts.js";
import { batchForCard } from "./schedule.js";
import { forEachSample } from "./training-data.js";

// A weight and its two moments.
const FLOATS_A_PARAMETER = 3;

/** Publishes the untrained model, and then updates its files as training goes on. */
export async function trainNetwork(architecture: Architecture, asked: TrainingContext): Promise<TrainingOutcome> {
  const backend = await openBackend(asked.config.backend, asked.events);
  const run = backend.isOnGpu && asked.mayGrowBatch ? withBatchForCard(asked) : asked;
  const { config, data, output, events } = run;
  const resumed = run.resumed && { ...run.resumed, config };
  const { card, spec } = resumed
    ? { card: resumed, spec: await readNetworkSpec(architecture, output.path, resumed) }
    : await newNetwork(architecture, run);
  const parameters = countParameters(spec.weights);
  const gradients = partCount(backend.name, config) * countParameters(denseOf(spec.weights));
  checkFitsInMemory(parameters, Float32Array.BYTES_PER_ELEMENT * (FLOATS_A_PARAMETER + gradients / parameters));
  const unseen = noneUnseen();
  await forEachSample(data.val, events, (sample) => spec.countUnseen(sample, unseen));

  const checkpoint = resumed && (await readCheckpoint(output.path, spec.weights));
  const state = checkpoint?.state ?? newRunState();
  const weights = checkpoint?.weights ?? initialValues(spec.weights, config.seed);
  if (checkpoint) {
    await output.update(MODEL_FILES.card, jsonText(card));
  } else {
    const notes = { epoch: 0, steps: 0, metrics: null };
    await publishModel(run, card, spec.words, encodeTensors(spec.weights, weights, notes));
  }

  const start: TrainingStart = {
    config,
    backend,
    samples: card.samples,
    parameters,
    vocabularySizes: Object.fromEntries(Object.entries(spec.words).map(([name, { length }]) => [name, length])),
    unseen,
    hasCheckpoints: true,
    resumedAfter: checkpoint?.state.steps ?? null,
  };
  events.onStart?.(start);
  const [{ Trainer }, { NetworkLearner }] = await Promise.all([import("./trainer.js"), import("./network-learner.js")]);
  const setup = { ...run, spec, card, backend };
  const learner = new NetworkLearner(setup, weights, checkpoint?.moments);
  return { ...start, ...(await new Trainer(setup, learner, state).run().finally(() => learner.close())) };
}

function withBatchForCard(run: TrainingContext): TrainingContext {
  const { config, data, events } = run;
  const batchSize = batchForCard(data.train.lines.length, config.batchSize);
  if (batchSize > config.batchSize)
    events.onNotice?.(`A batch has ${batchSize} samples, to suit the GPU. On a CPU, batchSize is ${config.batchSize}.`);
  return { ...run, config: { ...config, batchSize } };
}
