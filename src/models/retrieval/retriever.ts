import { open } from "node:fs/promises";
import { UsageError } from "../../core/errors.js";
import { NameTable } from "../../core/name-table.js";
import type { DecodedSample } from "../../dataset/storage.js";
import { sha256Of } from "../../runtime/hash.js";
import { likeliest } from "../heads/head.js";
import type { Unseen } from "../model.js";
import type { WeightValues } from "../nn/weight-specs.js";
import type { PredictorOutput, Predictor, PredictorRequest, OpenedPredictor } from "../predictor.js";
import { MODEL_FILES, readModelFile, readVocabularies, readWeights, type ModelCard } from "../saved/model-files.js";
import type { Shapes } from "../saved/tensor-file.js";
import { inputWords } from "../words/text.js";
import { UNKNOWN, Vocabulary } from "../words/vocabulary.js";
import type { RetrievalConfig } from "./options.js";
import { denseSpace, sparseSpace, type Space } from "./spaces.js";

export const WORD_VECTORS = "words";

/** A line of examples.jsonl: a training sample's words, by their place in the vocabulary, and its label. */
export type IndexEntry = readonly [words: readonly number[], label: string];

export function retrievalShapes({ vectors, embeddingSize }: RetrievalConfig, words: readonly string[]): Shapes {
  return vectors === "tfidf" ? {} : { [WORD_VECTORS]: { rows: words.length, columns: embeddingSize } };
}

/** The sample's words that the vocabulary has, numbered from 0. */
export function knownWords(sample: DecodedSample, vocabulary: Vocabulary): Int32Array {
  return Int32Array.from(inputWords(sample), (word) => vocabulary.idOf(word) - 1).filter((id) => id >= 0);
}

export async function openRetriever(folder: string, card: ModelCard): Promise<OpenedPredictor> {
  const config = card.config as RetrievalConfig;
  const { words } = await readVocabularies(folder, card);
  const { values, notes } = await readWeights(folder, retrievalShapes(config, words));
  const examples = await readModelFile(folder, MODEL_FILES.examples, async (path) => {
    const lines: string[] = [];
    for await (const line of (await open(path)).readLines()) lines.push(`${line}\n`);
    if (sha256Of(lines) !== card.checksums.examples) throw new Error("has changed since it was saved");
    return lines.map((line) => JSON.parse(line) as IndexEntry);
  });
  return { predictor: new Retriever(config, words, examples, values), notes, backend: null };
}

export class Retriever implements Predictor {
  readonly hasBeam = false;
  readonly hasAttention = false;
  private readonly vocabulary: Vocabulary;
  private readonly space: Space;
  /** The distinct labels, and the place among them of each example's. */
  private readonly labels = new NameTable();
  private readonly labelOf: readonly number[];
  private readonly known: ReadonlySet<string>;

  constructor(
    config: RetrievalConfig,
    words: readonly string[],
    examples: readonly IndexEntry[],
    weights: WeightValues,
  ) {
    const texts = examples.map(([own]) => Int32Array.from(own));
    const vectors = weights.get(WORD_VECTORS);
    this.vocabulary = new Vocabulary(words);
    this.space = vectors ? denseSpace(texts, vectors, config) : sparseSpace(texts, words.length);
    this.labelOf = examples.map(([, label]) => this.labels.intern(label));
    this.known = new Set(this.labels.names);
  }

  /** A label's score is the similarity of the nearest example that has it. */
  run(
    samples: readonly DecodedSample[],
    { search, withLikelihood, withVectors }: PredictorRequest,
  ): Promise<PredictorOutput[]> {
    const { space, labels } = this;
    if (withVectors && !space.vectorOf)
      throw new UsageError("Retrieval by tfidf has no vectors to give. Train it with word2vec.");
    const answers = samples.map((sample): PredictorOutput => {
      const words = knownWords(sample, this.vocabulary);
      const scores = new Float32Array(search ? labels.names.length : 0);
      if (search)
        space
          .similarities(words)
          .forEach((own, at) => (scores[this.labelOf[at]] = Math.max(scores[this.labelOf[at]], own)));
      return {
        label: sample.label,
        places: [],
        ranking: { candidates: likeliest(labels.names, scores, search?.top ?? 1) },
        logProbability:
          withLikelihood && this.canGive(sample.label) ? Math.log(scores[labels.intern(sample.label)]) : null,
        vector: withVectors ? space.vectorOf?.(words) : undefined,
      };
    });
    return Promise.resolve(answers);
  }

  countUnseen(sample: DecodedSample, unseen: Unseen): void {
    const words = [...new Set(inputWords(sample))];
    unseen.words += words.length;
    unseen.unseenWords += words.filter((word) => this.vocabulary.idOf(word) === UNKNOWN).length;
    unseen.labels++;
    if (!this.canGive(sample.label)) unseen.unseenLabels++;
  }

  private canGive(label: string): boolean {
    return this.known.has(label);
  }
}
