import { grouped } from "../../core/counting.js";
import { UsageError } from "../../core/errors.js";
import type { DecodedSample, SampleForm } from "../../dataset/storage.js";
import { formOf } from "../../dataset/storages/registry.js";
import type { PairColumns } from "../../inputs/input.js";
import type { PredictorOutput, Predictor, PredictorRequest } from "../predictor.js";
import type { Backend } from "../backends/registry.js";
import type { Unseen } from "../unseen.js";
import { greatest, type Ranking } from "../heads/head.js";
import type { Attended, Model, ModelInput, Prediction, PredictOptions } from "../model.js";
import { kindOf } from "../registry.js";
import { inputWords, labelAsText, pairSample, reversed, textAsLabel } from "../words/text.js";
import { readsText, storageOf, writesText, type ModelCard, type WeightsMetadata } from "./model-files.js";
import { readCard } from "./read-card.js";
import { SourceReader, type ReaderOptions } from "./source-reader.js";

export interface LoadOptions extends ReaderOptions {
  /** By default the best that is installed. */
  readonly backend?: string;
  /** For a model that reads text: those of the tables that it is given. */
  readonly columns?: PairColumns;
}

const WIDEST_BEAM = 1000;
const SAMPLES_AT_ONCE = 64;
// Each has a row of probabilities as long as the vocabulary.
const HYPOTHESES_AT_ONCE = 320;

/** Opens what `train` saved. Close it when done. */
export async function loadModel(folder: string, options: LoadOptions = {}): Promise<SavedModel> {
  const card = await readCard(folder);
  const { predictor, notes, backend } = await kindOf(card.config).open(folder, card, options);
  if (!notes.metrics) {
    options.onWarning?.(
      `${folder} has not finished its first epoch: its weights are those after ${grouped(notes.steps)} steps. \`treemill train --resume\` goes on with it.`,
    );
  }
  return new SavedModel(folder, card, notes, backend, predictor, options);
}

export class SavedModel implements Model {
  readonly description: string;
  readonly classes?: readonly string[];
  private reader?: Promise<SourceReader>;

  constructor(
    readonly folder: string,
    readonly card: ModelCard,
    /** Of the weights: when they were saved, and how they scored in validation. */
    readonly notes: WeightsMetadata,
    /** Retrieval needs none. */
    readonly backend: Backend | null,
    private readonly predictor: Predictor,
    readonly options: LoadOptions,
  ) {
    this.description = card.config.name + (backend ? ` on ${backend.description}` : "");
    this.classes = predictor.classes;
  }

  async predict(inputs: readonly ModelInput[], options: PredictOptions = {}): Promise<Prediction[]> {
    const { top = 1, beam = (this.card.config.beam as number | undefined) ?? top, attended = 0 } = options;
    const isText = writesText(this.card);
    const targets = isText ? options.targets?.map(textAsLabel) : options.targets;
    if (![top, beam].every((count) => Number.isInteger(count) && count >= 1 && count <= WIDEST_BEAM)) {
      throw new UsageError(`top and beam must be whole numbers from 1 to ${grouped(WIDEST_BEAM)}.`);
    }
    if (targets && targets.length !== inputs.length) {
      throw new UsageError(`There are ${inputs.length} inputs but ${targets.length} targets.`);
    }
    const questions = { search: { top, beam, withAttention: attended > 0 }, withLikelihood: targets !== undefined };
    const size = Math.min(SAMPLES_AT_ONCE, Math.ceil(HYPOTHESES_AT_ONCE / Math.max(top, beam)));
    return this.ask(inputs, size, questions, targets, (answer, sample) => {
      const { candidates: found, probabilities, attention } = answer.ranking as Ranking;
      const candidates = isText ? found.map((own) => ({ ...own, prediction: labelAsText(own.prediction) })) : found;
      return {
        ...candidates[0],
        candidates,
        probabilities: this.classes && probabilities?.slice(),
        targetScore:
          targets && (this.predictor.canGive(answer.label) ? Math.exp(answer.logProbability ?? -Infinity) : 0),
        attended: attention && mostAttended(attention, attended, answer, sample),
      };
    });
  }

  embed(inputs: readonly ModelInput[]): Promise<Float32Array[]> {
    return this.ask(inputs, SAMPLES_AT_ONCE, { withVectors: true }, undefined, ({ vector }) => vector as Float32Array);
  }

  countUnseen(sample: DecodedSample, unseen: Unseen): void {
    this.predictor.countUnseen(sample, unseen);
  }

  /** Its parser and plugins load at the first call. */
  sourceReader(): Promise<SourceReader> {
    const { card } = this;
    if (card.unit === "pair")
      throw new UsageError(`${this.folder} was trained on pairs of texts, so it mines no source.`);
    return (this.reader ??= SourceReader.open(this.folder, card, this.options));
  }

  async close(): Promise<void> {
    this.predictor.dispose?.();
    await (await this.reader?.catch(() => undefined))?.miner.close();
  }

  private async ask<Result>(
    inputs: readonly ModelInput[],
    batchSize: number,
    questions: PredictorRequest,
    targets: readonly string[] | undefined,
    resultOf: (answer: PredictorOutput, sample: DecodedSample) => Result,
  ): Promise<Result[]> {
    const results: Result[] = [];
    for (let from = 0; from < inputs.length; from += batchSize) {
      const prepared: DecodedSample[] = [];
      for (const input of inputs.slice(from, from + batchSize))
        prepared.push(await this.prepare(input, from + prepared.length));
      const samples = prepared.map((sample, at) => ({ ...sample, label: targets?.[from + at] ?? sample.label }));
      const answers = await this.predictor.run(samples, questions);
      results.push(...answers.map((answer, at) => resultOf(answer, prepared[at])));
    }
    return results;
  }

  private async prepare(input: ModelInput, position: number): Promise<DecodedSample> {
    const { card } = this;
    if (typeof input === "string" && readsText(card)) return pairSample(input, "");
    if (typeof input === "string" || "tree" in input) {
      const reader = await this.sourceReader();
      input = reader.read(typeof input === "string" ? await reader.mineText(input, `Input ${position}`) : input);
    }
    const needed = (formOf(storageOf(card)) as SampleForm).field;
    if (input[needed]) return card.config.reverse ? reversed(input) : input;
    throw new UsageError(`Input ${position} has no "${needed}", which ${card.config.name} reads.`);
  }
}

function mostAttended(
  weights: Float32Array,
  count: number,
  { places }: PredictorOutput,
  sample: DecodedSample,
): Attended[] {
  return greatest(weights, count).flatMap((item) => {
    const place = places[item];
    if (place < 0) return [];
    if (sample.tokens) return { weight: weights[item], word: labelAsText(inputWords(sample)[place]) };
    const node = sample.ast?.[place];
    return {
      weight: weights[item],
      ...(node ? { node: { typeLabel: node.typeLabel, token: node.token } } : { context: sample.contexts?.at(place) }),
      ranges: sample.rangesAt?.(place),
    };
  });
}
