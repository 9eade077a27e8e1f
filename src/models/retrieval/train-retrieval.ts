import { setImmediate } from "node:timers/promises";
import { TreemillError } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import { WordCounter } from "../../core/word-counter.js";
import type { DecodedSample } from "../../dataset/storage.js";
import { noneUnseen } from "../unseen.js";
import { MODEL_FILES, sha256Of, writesText, type ModelCard } from "../saved/model-files.js";
import type { ModelFolder } from "../saved/model-folder.js";
import { decidingMetric, defaultMetrics, scoreOutcomes } from "../scoring.js";
import { cardFor, checkFitsInMemory } from "../training/card.js";
import type { TrainingEvents, TrainingStart } from "../training/events.js";
import type { EpochRecord } from "../training/run-state.js";
import { forEachSample } from "../training/survey.js";
import type { SampleSet, TrainingData } from "../training/training-data.js";
import { inputWords } from "../words/text.js";
import { Vocabulary } from "../words/vocabulary.js";
import type { RetrievalConfig } from "./retrieval.js";
import { knownWords, retrievalShapes, Retriever, WORD_VECTORS, type IndexEntry } from "./retriever.js";
import { Word2Vec } from "./word2vec.js";

const MILLISECONDS_BETWEEN_PAUSES = 100;
const NEAREST = { search: { top: 1, beam: 1, withAttention: false } };

/** In a folder that has been taken. Nothing is saved before the end, so a run that is stopped starts over. */
export async function trainRetrieval(
  data: TrainingData,
  config: RetrievalConfig,
  folder: ModelFolder,
  events: TrainingEvents,
): Promise<{ start: TrainingStart; record: EpochRecord }> {
  const startTime = performance.now();
  const each = (
    set: SampleSet,
    phase: "survey" | "validate",
    visit: (sample: DecodedSample) => void | Promise<void>,
  ): Promise<void> =>
    forEachSample(set, visit, (done) => {
      events.signal?.throwIfAborted();
      events.onProgress?.({ phase, epoch: phase === "survey" ? 0 : config.epochs, done, total: set.lines.length });
    });
  const [counter, labels] = [new WordCounter(config.maxWords), new WordCounter(1)];
  await each(data.train, "survey", (sample) => {
    for (const word of new Set(inputWords(sample))) counter.add(word);
    labels.add(sample.label);
  });
  const words = [...counter.commonest(config.minWordCount).keys()];
  const vocabulary = new Vocabulary(words);
  const examples: IndexEntry[] = [];
  await each(data.train, "survey", (sample) => void examples.push([[...knownWords(sample, vocabulary)], sample.label]));
  const size = config.vectors === "tfidf" ? 0 : config.embeddingSize;
  checkFitsInMemory(size * (2 * words.length + examples.length), Float32Array.BYTES_PER_ELEMENT);

  const unseen = noneUnseen();
  const start: TrainingStart = {
    config,
    backend: null,
    samples: { train: examples.length, val: data.val.lines.length },
    parameters: size * words.length,
    vocabularySizes: { words: words.length },
    unseen,
    resumedAfter: null,
  };
  events.onStart?.(start);
  const weights = new Map(size > 0 ? [[WORD_VECTORS, await learnVectors(examples, words.length, config, events)]] : []);
  const lines = examples.map((example) => `${JSON.stringify(example)}\n`);
  const [commonestLabel] = labels.commonest().keys();
  const made = cardFor(data, config, { words: { words }, commonestLabel, classWeights: {} });
  const card: ModelCard = { ...made, checksums: { ...made.checksums, examples: sha256Of(lines) } };

  const retriever = new Retriever(config, words, examples, weights);
  const [references, predictions]: string[][] = [[], []];
  await each(data.val, "validate", async (sample) => {
    retriever.countUnseen(sample, unseen);
    const [{ ranking: guess }] = await retriever.run([sample], NEAREST);
    references.push(sample.label);
    predictions.push(guess?.candidates[0].prediction ?? "");
  });
  const names = references.length > 0 ? defaultMetrics(card) : [];
  const { metrics } = scoreOutcomes({ references, predictions, isText: writesText(card) }, commonestLabel, names);
  const seconds = (performance.now() - startTime) / 1000;
  const epoch = size > 0 ? config.epochs : 1;
  const record: EpochRecord = {
    epoch,
    trainLoss: null,
    valLoss: null,
    metrics,
    score: metrics[decidingMetric(card)] ?? 0,
    isBest: true,
    learningRate: config.learningRate,
    seconds,
    samplesPerSecond: (epoch * examples.length) / seconds,
    backend: "none",
  };
  folder.clear();
  await folder.write(MODEL_FILES.vocabularies, JSON.stringify({ words }));
  await folder.write(MODEL_FILES.examples, lines);
  await folder.writeWeights(retrievalShapes(config, words), weights, { epoch, steps: 0, metrics });
  await folder.write(MODEL_FILES.log, `${JSON.stringify(record)}\n`);
  await folder.writeCard(card);
  return { start, record };
}

async function learnVectors(
  examples: readonly IndexEntry[],
  vocabulary: number,
  config: RetrievalConfig,
  events: TrainingEvents,
): Promise<Float32Array> {
  const texts = examples.map(([words]) => Int32Array.from(words));
  const model = new Word2Vec(texts, vocabulary, config);
  const total = config.epochs * texts.length;
  let [done, pausedAt] = [0, -Infinity];
  for (let epoch = 1; epoch <= config.epochs; epoch++) {
    for (const text of new Random(config.seed, `order ${epoch}`).shuffle(Int32Array.from(texts.keys()))) {
      model.learn(texts[text], done++ / total);
      if (performance.now() - pausedAt < MILLISECONDS_BETWEEN_PAUSES) continue;
      pausedAt = await setImmediate(performance.now());
      events.signal?.throwIfAborted();
      events.onProgress?.({ phase: "vectors", epoch, done, total });
    }
  }
  if (model.vectors.every(Number.isFinite)) return model.vectors;
  throw new TreemillError(`The word vectors are not finite. Train with a learningRate below ${config.learningRate}.`);
}
