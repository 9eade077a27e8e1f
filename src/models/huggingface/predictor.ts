import { existsSync } from "node:fs";
import { join } from "node:path";
import type { DecodedSample } from "../../dataset/storage.js";
import type { Candidate, Ranking } from "../heads/head.js";
import type { OpenedPredictor, Predictor, PredictorOptions, PredictorOutput, PredictorRequest } from "../predictor.js";
import { damagedModel, MODEL_FILES, readModelFile, readVocabularies } from "../saved/model-files.js";
import type { ModelCard, WeightsMetadata } from "../saved/model-files.js";
import { readNotes } from "../saved/tensor-file.js";
import { Spelling } from "../words/spelling.js";
import { inputOf, targetOf } from "./texts.js";
import { Worker, type WorkerInput } from "./worker.js";

interface WorkerOutput {
  readonly candidates: readonly Candidate[];
  readonly probabilities?: Readonly<Record<string, number>>;
  readonly logProbability?: number | null;
  readonly vector: readonly number[];
}

/** Answers for a saved model, and for one that is being trained. */
export class FineTuned implements Predictor {
  readonly hasAttention = false;
  readonly hasBeam: boolean;
  private readonly spelling: Spelling;
  private hasCutAnInput = false;

  constructor(
    private readonly worker: Worker,
    card: ModelCard,
    readonly classes: readonly string[] | undefined,
    private readonly onWarning?: (message: string) => void,
  ) {
    this.hasBeam = card.config.task === "generation";
    this.spelling = Spelling.ofModel(card);
  }

  /** Without `scores`, a written answer has a score of 1, which spares a pass. */
  async run(samples: readonly DecodedSample[], request: PredictorRequest, scores = true): Promise<PredictorOutput[]> {
    const { search, withLikelihood, withVectors } = request;
    const inputs = samples.map(inputOf);
    const targets = withLikelihood ? samples.map(({ label }) => this.textOf(label)) : undefined;
    const answers = search && (await this.ask(inputs, { top: search.top, beams: search.beam, targets, scores }));
    const vectors = withVectors ? await this.vectorsOf(inputs) : undefined;
    return samples.map(({ label }, at) => ({
      label,
      places: [],
      vector: vectors?.[at],
      ranking: answers && this.rankingOf(answers[at]),
      logProbability: answers?.[at].logProbability,
    }));
  }

  embedLabels(labels: readonly string[]): Promise<Float32Array[]> {
    return this.vectorsOf(labels.map((label) => this.textOf(label)));
  }

  /** What the model learns for a label. A class stays as it is, since two may read alike. */
  textOf(label: string): string {
    return this.classes ? label : targetOf(label, this.spelling);
  }

  close(): Promise<void> {
    return this.worker.close();
  }

  private async vectorsOf(inputs: readonly WorkerInput[]): Promise<Float32Array[]> {
    return (await this.ask(inputs, { vectors: true })).map(({ vector }) => Float32Array.from(vector));
  }

  private rankingOf({ candidates, probabilities }: WorkerOutput): Ranking {
    if (this.classes)
      return { candidates, probabilities: Float32Array.from(this.classes, (name) => probabilities?.[name] ?? 0) };
    // `getName` and `get name` are one label.
    const scores = new Map<string, number>();
    for (const { prediction, score } of candidates) {
      const label = this.spelling.labelOf(prediction);
      if (!scores.has(label)) scores.set(label, score);
    }
    return { candidates: Array.from(scores, ([prediction, score]) => ({ prediction, score })) };
  }

  private async ask(inputs: readonly WorkerInput[], extras: object): Promise<WorkerOutput[]> {
    const { outputs, isCut } = await this.worker.ask<{ outputs: WorkerOutput[]; isCut: boolean }>({
      inputs,
      ...extras,
    });
    if (isCut && !this.hasCutAnInput)
      this.onWarning?.("Some inputs have more tokens than the model reads (maxInputTokens), and are cut short.");
    this.hasCutAnInput ||= isCut;
    return outputs;
  }
}

/** Also checks that the files are there: transformers would make up a tokenizer, or look for the folder on the hub. */
export async function readSaved(
  folder: string,
  card: ModelCard,
): Promise<{ classes?: readonly string[]; notes: WeightsMetadata }> {
  const missing = card.files?.find((name) => !existsSync(join(folder, name)));
  if (missing) throw damagedModel(folder, missing, "is missing");
  const { labels } = await readVocabularies(folder, card);
  const notes = await readModelFile(folder, MODEL_FILES.pretrainedWeights, readNotes<WeightsMetadata>);
  return { classes: card.config.task === "classification" ? labels : undefined, notes };
}

export async function openFineTuned(
  folder: string,
  card: ModelCard,
  { trustRemoteCode = false, onWarning }: PredictorOptions,
): Promise<OpenedPredictor> {
  const { classes, notes } = await readSaved(folder, card);
  const [worker, { device }] = await Worker.open({ model: folder, trustsCode: trustRemoteCode });
  return { predictor: new FineTuned(worker, card, classes, onWarning), notes, backend: null, device };
}
