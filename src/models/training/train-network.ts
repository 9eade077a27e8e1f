import { classSpeller } from "../../core/classes.js";
import { UsageError } from "../../core/errors.js";
import { suggest } from "../../core/suggest.js";
import { jsonText } from "../../runtime/output/whole-file.js";
import { escapeLabel } from "../../tree/escape.js";
import type { Architecture } from "../architecture.js";
import { openBackend } from "../backends/registry.js";
import type { TrainingConfig } from "../config.js";
import type { TrainingOutcome, TrainingContext } from "../model-kind.js";
import { noneUnseen } from "../model.js";
import { labelParts, NetworkSpec, readNetworkSpec } from "../network-spec.js";
import { checkFitsInMemory, countParameters, initialValues } from "../nn/weight-specs.js";
import { MODEL_FILES, storageOf, type ModelCard } from "../saved/model-files.js";
import { encodeTensors } from "../saved/tensor-file.js";
import { readCheckpoint, type RunState } from "./checkpoint.js";
import type { TrainingStart } from "./events.js";
import { cardFor, publishModel } from "./new-model.js";
import { countWords, forEachSample } from "./training-data.js";

// Four bytes each for a weight and its two moments.
const BYTES_PER_PARAMETER = 12;

/** Publishes the untrained model, and then updates its files as training goes on. */
export async function trainNetwork(architecture: Architecture, run: TrainingContext): Promise<TrainingOutcome> {
  const { config, data, output, events } = run;
  const backend = await openBackend(config.backend, events);
  const resumed = run.resumed && { ...run.resumed, config };
  const { card, spec } = resumed
    ? { card: resumed, spec: await readNetworkSpec(architecture, output.path, resumed) }
    : await newNetwork(architecture, run);
  const parameters = countParameters(spec.weights);
  checkFitsInMemory(parameters, BYTES_PER_PARAMETER);
  const unseen = noneUnseen();
  await forEachSample(data.val, events, (sample) => spec.countUnseen(sample, unseen));

  const checkpoint = resumed && (await readCheckpoint(output.path, spec.weights));
  const state: RunState = checkpoint?.state ?? { history: [], steps: 0, batches: 0, lossSum: 0, seconds: 0 };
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
  const epochsBefore = state.history.length;
  const { Trainer } = await import("./trainer.js");
  const setup = { ...run, spec, card, backend: backend.description };
  const history = await new Trainer(setup, { ...checkpoint, state, weights }).run();
  return { ...start, history, newEpochs: history.length - epochsBefore, stoppedEarly: history.length < config.epochs };
}

/** Its vocabularies come from the training samples alone. */
async function newNetwork(
  architecture: Architecture,
  run: TrainingContext,
): Promise<{ card: ModelCard; spec: NetworkSpec }> {
  const { config } = run;
  const limits = { ...architecture.vocabularyLimits(config), labels: config.maxLabels };
  const isOfClasses = config.task === "classification";
  const spell = isOfClasses ? classSpeller() : String;
  const { counters, commonestLabel: commonest } = await countWords(run.data.train, run.events, limits, (sample) => ({
    ...architecture.wordsOf(sample, config),
    labels: new Set(labelParts(spell(sample.label), architecture, config)),
  }));
  const { labels: labelCounter, ...inputCounters } = counters;
  const labels = labelCounter.commonest();
  const inputs = Object.entries(inputCounters).map(
    ([name, counter]) => [name, [...counter.commonest(config.minWordCount).keys()]] as const,
  );
  const words = { ...Object.fromEntries(inputs), labels: [...labels.keys()] };
  const commonestLabel = isOfClasses ? words.labels[0] : commonest;
  const classWeights = isOfClasses ? weighClasses(labels, config) : {};
  const card = cardFor(run, words, { commonestLabel, classWeights });
  return { card, spec: new NetworkSpec(architecture, { config, storage: storageOf(card), words }) };
}

/** The weight in the loss of each class that does not weigh 1. `counts` has each class's training samples. */
function weighClasses(counts: ReadonlyMap<string, number>, { classWeights }: TrainingConfig): Record<string, number> {
  const classes = [...counts.keys()];
  if (classes.length < 2) {
    throw new UsageError(
      `Classification needs two classes or more, but the training samples have only "${classes[0]}".`,
    );
  }
  if (classWeights === "none") return {};
  if (classWeights === "balanced") {
    const mean = [...counts.values()].reduce((sum, count) => sum + count) / counts.size;
    return Object.fromEntries(Array.from(counts, ([label, count]) => [label, mean / count]));
  }
  return Object.fromEntries(
    Object.entries(classWeights).map(([written, weight]) => {
      const label = [written, classSpeller(classes)(escapeLabel(written))].find((spelling) =>
        classes.includes(spelling),
      );
      if (label) return [label, weight];
      throw new UsageError(
        `classWeights: no training sample has the label "${written}". ${suggest(written, classes.slice(0, 20))}`,
      );
    }),
  );
}
