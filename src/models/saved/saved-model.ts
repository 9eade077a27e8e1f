import { grouped } from "../../core/counting.js";
import { UsageError } from "../../core/errors.js";
import type { LazySample } from "../../dataset/storage.js";
import { isPathStorage } from "../../dataset/storages/path-storage.js";
import { openBackend, type Backend } from "../backends/registry.js";
import { steadyDraw, type Blueprint } from "../blueprint.js";
import { greatest, type Guess } from "../heads/head.js";
import type { Attended, Model, ModelInput, Prediction, PredictOptions } from "../model.js";
import type { Answer, Network, Questions } from "../network.js";
import { FILES, readBlueprint, readCard, readTensorFile, type ModelCard, type WeightNotes } from "./model-files.js";
import { SourceReader, type ReaderOptions } from "./source-reader.js";

export interface LoadOptions extends ReaderOptions {
  /** By default the best that is installed. */
  readonly backend?: string;
}

const WIDEST_BEAM = 1000;
const SAMPLES_AT_ONCE = 64;
// Each has a row of probabilities as long as the vocabulary.
const HYPOTHESES_AT_ONCE = 320;

/** Opens what `train` saved. Close it when done. */
export async function loadModel(folder: string, options: LoadOptions = {}): Promise<SavedModel> {
  const card = await readCard(folder);
  const blueprint = await readBlueprint(folder, card);
  const { values, notes } = await readTensorFile<WeightNotes>(folder, FILES.weights, blueprint.weights);
  if (!notes.metrics) {
    options.onWarning?.(
      `${folder} has not finished its first epoch: its weights are those after ${grouped(notes.steps)} steps. \`treemill train --resume\` goes on with it.`,
    );
  }
  const backend = await openBackend(options.backend, options);
  const { Network } = await import("../network.js");
  return new SavedModel(folder, card, notes, backend, new Network(blueprint, values), options);
}

export class SavedModel implements Model {
  readonly description: string;
  readonly classes?: readonly string[];
  readonly blueprint: Blueprint;
  private reader?: Promise<SourceReader>;

  constructor(
    readonly folder: string,
    readonly card: ModelCard,
    /** Of the weights: when they were saved, and how they scored in validation. */
    readonly notes: WeightNotes,
    readonly backend: Backend,
    private readonly network: Network,
    private readonly options: LoadOptions,
  ) {
    this.blueprint = network.blueprint;
    this.description = `${card.config.name} on ${backend.description}`;
    this.classes = card.config.task === "classification" ? this.blueprint.plan.words.labels : undefined;
  }

  async predict(inputs: readonly ModelInput[], options: PredictOptions = {}): Promise<Prediction[]> {
    const { top = 1, beam = top, attended = 0, targets } = options;
    if (![top, beam].every((count) => Number.isInteger(count) && count >= 1 && count <= WIDEST_BEAM)) {
      throw new UsageError(`top and beam must be whole numbers from 1 to ${grouped(WIDEST_BEAM)}.`);
    }
    if (targets && targets.length !== inputs.length) {
      throw new UsageError(`There are ${inputs.length} inputs but ${targets.length} targets.`);
    }
    const questions = { search: { top, beam, withAttention: attended > 0 }, withLikelihood: targets !== undefined };
    const size = Math.min(SAMPLES_AT_ONCE, Math.ceil(HYPOTHESES_AT_ONCE / Math.max(top, beam)));
    return this.ask(inputs, size, questions, targets, (answer, sample) => {
      const { candidates, probabilities, attention } = answer.guess as Guess;
      return {
        ...candidates[0],
        candidates,
        probabilities: this.classes && probabilities?.slice(),
        targetScore:
          targets && (this.blueprint.canGive(answer.label) ? Math.exp(answer.logProbability ?? -Infinity) : 0),
        attended: attention && mostAttended(attention, attended, answer, sample),
      };
    });
  }

  embed(inputs: readonly ModelInput[]): Promise<Float32Array[]> {
    return this.ask(inputs, SAMPLES_AT_ONCE, { withVectors: true }, undefined, ({ vector }) => vector as Float32Array);
  }

  /** Its parser and plugins load at the first call. */
  sourceReader(): Promise<SourceReader> {
    return (this.reader ??= SourceReader.open(this.folder, this.card, this.options));
  }

  async close(): Promise<void> {
    this.network.dispose();
    await (await this.reader?.catch(() => undefined))?.miner.close();
  }

  private async ask<Result>(
    inputs: readonly ModelInput[],
    batchSize: number,
    questions: Questions,
    targets: readonly string[] | undefined,
    resultOf: (answer: Answer, sample: LazySample) => Result,
  ): Promise<Result[]> {
    const results: Result[] = [];
    for (let from = 0; from < inputs.length; from += batchSize) {
      const prepared: LazySample[] = [];
      for (const input of inputs.slice(from, from + batchSize))
        prepared.push(await this.prepare(input, from + prepared.length));
      const samples = prepared.map((sample, at) => ({ ...sample, label: targets?.[from + at] ?? sample.label }));
      const answers = await this.network.answer(this.blueprint.batch(samples, steadyDraw), questions);
      results.push(...answers.map((answer, at) => resultOf(answer, prepared[at])));
    }
    return results;
  }

  private async prepare(input: ModelInput, position: number): Promise<LazySample> {
    if (typeof input !== "string" && !("tree" in input)) {
      const needed = isPathStorage(this.card.mining.storage) ? "contexts" : "ast";
      if (input[needed]) return input;
      throw new UsageError(`Input ${position} has no "${needed}", which ${this.card.config.name} reads.`);
    }
    const reader = await this.sourceReader();
    return reader.read(typeof input === "string" ? await reader.mineText(input, `Input ${position}`) : input);
  }
}

function mostAttended(weights: Float32Array, count: number, { places }: Answer, sample: LazySample): Attended[] {
  return greatest(weights, count).flatMap((item) => {
    const place = places[item];
    if (place < 0) return [];
    const node = sample.ast?.[place];
    return {
      weight: weights[item],
      ...(node ? { node: { typeLabel: node.typeLabel, token: node.token } } : { context: sample.contexts?.at(place) }),
      ranges: sample.rangesAt?.(place),
    };
  });
}
