import { grouped } from "../../core/counting.js";
import { UsageError } from "../../core/errors.js";
import type { Sample } from "../../dataset/sample.js";
import type { DecodedSample, SampleForm } from "../../dataset/storage.js";
import { formOf, storagesWhere } from "../../dataset/storages/registry.js";
import type { Notices } from "../../languages/parsers.js";
import { resultFiles } from "../../runtime/output/output.js";
import type { Backend } from "../backends/registry.js";
import type { Ranking } from "../heads/head.js";
import { isSearch, isTextPair } from "../model.js";
import type { Model, ModelInput, ModelTask, Prediction, PredictOptions, TrainingFacts } from "../model.js";
import type { PredictorOutput, Predictor, PredictorRequest, OpenedPredictor } from "../predictor.js";
import { fullName, readsCode } from "../registry.js";
import { SourceReader } from "../source-reader.js";
import { heaviestLines, mostAttended } from "./attention.js";
import { constantLabel, storageOf, writesText, type ModelCard } from "./model-files.js";
import { isCutShort, labelAsText, pairSample, reversed, textAsLabel } from "../words/text.js";
import { Spelling } from "../words/spelling.js";
import { MODEL } from "./model-output.js";

const WIDEST_BEAM = 1000;

/** A model that `train` saved. */
export class SavedModel implements Model {
  readonly name: string;
  readonly description: string;
  readonly task: ModelTask;
  readonly classes?: readonly string[];
  readonly reads: Model["reads"];
  readonly writes: Model["writes"];
  readonly hasBeam: boolean;
  readonly hasAttention: boolean;
  /** Enough to keep several threads busy. */
  readonly inputsAtOnce = 256;
  readonly training: TrainingFacts;
  readonly files: readonly string[];
  /** Retrieval needs none. */
  readonly backend: Backend | null;
  private readonly predictor: Predictor;
  private hasCutAnInput = false;
  private reader?: Promise<SourceReader>;

  constructor(
    readonly folder: string,
    readonly card: ModelCard,
    { predictor, backend, device = backend?.description }: OpenedPredictor,
    private readonly notices: Notices,
    hasFingerprint: TrainingFacts["hasFingerprint"],
  ) {
    const { config } = card;
    this.predictor = predictor;
    this.backend = backend;
    this.name = config.name;
    this.description = fullName(config) + (device ? ` on ${device}` : "");
    this.task = config.task;
    ({ classes: this.classes, hasBeam: this.hasBeam, hasAttention: this.hasAttention } = predictor);
    this.reads = readsOf(card);
    this.writes = writesText(card) ? "text" : "labels";
    this.files = resultFiles(folder, MODEL);
    this.training = {
      constantAnswer(metric) {
        const label = constantLabel(card, metric);
        return writesText(card) ? labelAsText(label) : label;
      },
      checksum: card.checksums.train,
      hasFingerprint,
      countUnseen:
        predictor.countUnseen &&
        ((input, label, unseen) => {
          const sample = typeof input === "string" ? pairSample(input, "") : (input as DecodedSample);
          predictor.countUnseen?.({ ...sample, label }, unseen);
        }),
    };
  }

  async predict(inputs: readonly ModelInput[], options: PredictOptions = {}): Promise<Prediction[]> {
    const { top = 1, beam = (this.card.config.beam as number | undefined) ?? top, attended = 0, lines = 0 } = options;
    if (isSearch(this.task))
      throw new UsageError(
        `${this.folder} gives vectors. \`embed\` returns them, and \`predict\` matches them with data.`,
      );
    const isText = writesText(this.card);
    const targets = isText ? options.targets?.map(textAsLabel) : options.targets;
    if (![top, beam].every((count) => Number.isInteger(count) && count >= 1 && count <= WIDEST_BEAM)) {
      throw new UsageError(`top and beam must be whole numbers from 1 to ${grouped(WIDEST_BEAM)}.`);
    }
    if (targets && targets.length !== inputs.length) {
      throw new UsageError(`There are ${inputs.length} inputs but ${targets.length} targets.`);
    }
    const questions = {
      search: { top, beam, withAttention: attended + lines > 0 },
      withLikelihood: targets !== undefined,
    };
    return this.ask(inputs, questions, targets, (answer, sample) => {
      const { candidates: found, probabilities, attention } = answer.ranking as Ranking;
      const candidates = isText ? found.map((own) => ({ ...own, prediction: labelAsText(own.prediction) })) : found;
      return {
        ...candidates[0],
        candidates,
        probabilities: this.classes && probabilities?.slice(),
        targetScore: targets && (answer.isPartial ? 0 : Math.exp(answer.logProbability ?? -Infinity)),
        attended: attention && mostAttended(attention, attended, answer.places, sample, this.card.config),
        ...(attention &&
          lines > 0 && { lines: heaviestLines(attention, lines, answer.places, sample, this.card.config) }),
      };
    });
  }

  embed(inputs: readonly ModelInput[]): Promise<Float32Array[]> {
    return this.ask(inputs, { withVectors: true }, undefined, ({ vector }) => vector as Float32Array);
  }

  /** A query is spelled as the training labels were, so `getName` may become `get name`. */
  async embedQueries(texts: readonly string[]): Promise<Float32Array[]> {
    const { card, predictor } = this;
    if (this.task !== "search" || !predictor.embedLabels)
      throw new UsageError(`${this.folder} was not trained for search, so it takes no queries.`);
    return predictor.embedLabels(texts.map(Spelling.ofModel(card).labelOf));
  }

  async close(): Promise<void> {
    await this.predictor.close?.();
    await (await this.reader?.catch(() => undefined))?.close();
  }

  private async ask<Result>(
    inputs: readonly ModelInput[],
    questions: PredictorRequest,
    targets: readonly string[] | undefined,
    resultOf: (answer: PredictorOutput, sample: DecodedSample) => Result,
  ): Promise<Result[]> {
    const results: Result[] = [];
    for (let from = 0; from < inputs.length; from += this.inputsAtOnce) {
      const prepared: DecodedSample[] = [];
      for (const input of inputs.slice(from, from + this.inputsAtOnce))
        prepared.push(await this.prepare(input, from + prepared.length));
      const samples = prepared.map((sample, at) => ({ ...sample, label: targets?.[from + at] ?? sample.label }));
      const answers = await this.predictor.run(samples, questions);
      results.push(...answers.map((answer, at) => resultOf(answer, prepared[at])));
    }
    return results;
  }

  private async prepare(input: ModelInput, position: number): Promise<DecodedSample> {
    const { config } = this.card;
    const readsPairs = this.reads?.text?.columns?.second !== undefined;
    if (isTextPair(input) !== readsPairs)
      throw new UsageError(
        `${this.folder} reads ${readsPairs ? "pairs of texts" : "no pairs"}, unlike input ${position}.`,
      );
    if (isTextPair(input)) return { label: "", text: input[0], second: input[1] };
    const sample = typeof input === "string" || "tree" in input ? await this.decode(input, position) : input;
    const needed = this.reads?.samples?.readsCode ? "code" : (formOf(storageOf(this.card)) as SampleForm).field;
    if (sample[needed] === undefined)
      throw new UsageError(`Input ${position} has no "${needed}", which ${config.name} reads.`);
    const read = config.reverse ? reversed(sample) : sample;
    if (!this.hasCutAnInput && isCutShort(read, config)) {
      this.hasCutAnInput = true;
      this.notices.onWarning?.(
        `Some inputs have over ${String(config.maxInputWords)} words (maxInputWords), and ${config.name} reads only their start.`,
      );
    }
    return read;
  }

  private async decode(input: string | Sample, position: number): Promise<DecodedSample> {
    const mined = this.reads?.samples;
    if (!mined && typeof input === "string") return pairSample(input, "");
    if (!mined) throw new UsageError(`Input ${position} is a mined sample, and ${this.folder} reads text.`);
    const reader = await (this.reader ??= SourceReader.forSamples(mined, [], this.notices));
    const sample =
      typeof input === "string" ? await reader.mineText(input, mined.language, `Input ${position}`) : input;
    return reader.inputOf(sample, false) as DecodedSample;
  }
}

function readsOf(card: ModelCard): Model["reads"] {
  const reverse = card.config.reverse === true;
  // `reverse` swaps a table's columns. A dataset has none, so a table's inputs are taken as they are.
  if (card.unit === "pair") return { text: { columns: card.columns, reverse } };
  if (reverse) return { text: { reverse } };
  const { mining, language, unit, versions } = card;
  const storages = storagesWhere(({ lines, form }) => lines && form === formOf(mining.storage));
  return {
    samples: {
      mining,
      language,
      unit,
      parserVersion: versions.parser.version,
      miningRevision: versions.mining,
      storages,
      readsCode: readsCode(card.config),
    },
  };
}
