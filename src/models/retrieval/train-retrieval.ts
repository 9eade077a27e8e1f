import { setImmediate } from "node:timers/promises";
import { TreemillError } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import type { DecodedSample } from "../../dataset/storage.js";
import { sha256Of } from "../../runtime/hash.js";
import { GREEDY } from "../heads/head.js";
import type { TrainingOutcome, TrainingContext } from "../model-kind.js";
import { noneUnseen } from "../model.js";
import { checkFitsInMemory } from "../nn/weight-specs.js";
import { MODEL_FILES, type ModelCard } from "../saved/model-files.js";
import { encodeTensors } from "../saved/tensor-file.js";
import type { TrainingEvents, TrainingStart, EpochRecord } from "../training/events.js";
import { cardFor, publishModel } from "../training/new-model.js";
import { forEachSample } from "../training/training-data.js";
import { countWords } from "../training/word-counts.js";
import { scoreValidation } from "../training/validation.js";
import { inputWords } from "../words/text.js";
import { Vocabulary } from "../words/vocabulary.js";
import type { RetrievalConfig } from "./options.js";
import { knownWords, retrievalShapes, Retriever, WORD_VECTORS, type IndexEntry } from "./retriever.js";
import { Word2Vec } from "./word2vec.js";

const MILLISECONDS_BETWEEN_PAUSES = 100;

/** Nothing is saved before the end, so a run that is stopped starts over. */
export async function trainRetrieval(run: TrainingContext): Promise<TrainingOutcome> {
  const { data, output, events } = run;
  const config = run.config as RetrievalConfig;
  const startTime = performance.now();
  const { counters, commonestLabel } = await countWords(data.train, events, { words: config.maxWords }, (sample) => ({
    words: new Set(inputWords(sample)),
  }));
  const words = [...counters.words.commonest(config.minWordCount).keys()];
  const vocabulary = new Vocabulary(words);
  const examples: IndexEntry[] = [];
  await forEachSample(data.train, events, (own) => examples.push([[...knownWords(own, vocabulary)], own.label]));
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
    hasCheckpoints: false,
    resumedAfter: null,
  };
  events.onStart?.(start);
  const weights = new Map(size > 0 ? [[WORD_VECTORS, await learnVectors(examples, words.length, config, events)]] : []);
  const lines = examples.map((example) => `${JSON.stringify(example)}\n`);
  const made = cardFor(run, { words }, { commonestLabel, classWeights: {} });
  const card: ModelCard = { ...made, checksums: { ...made.checksums, examples: sha256Of(lines) } };

  const retriever = new Retriever(config, words, examples, weights);
  const [references, predictions]: string[][] = [[], []];
  const validate = async (sample: DecodedSample): Promise<void> => {
    retriever.countUnseen(sample, unseen);
    const [{ ranking }] = await retriever.run([sample], { search: GREEDY });
    references.push(sample.label);
    predictions.push(ranking?.candidates[0].prediction ?? "");
  };
  await forEachSample(data.val, events, validate, { phase: "validate", epoch: config.epochs });
  const { metrics, score, verdict } = await scoreValidation(card, data.val, { references, predictions });
  const seconds = (performance.now() - startTime) / 1000;
  const epoch = size > 0 ? config.epochs : 1;
  const record: EpochRecord = {
    epoch,
    trainLoss: null,
    valLoss: null,
    metrics,
    score,
    verdict,
    isBest: true,
    learningRate: config.learningRate,
    seconds,
    samplesPerSecond: (epoch * examples.length) / seconds,
    backend: "none",
  };
  await output.stage(MODEL_FILES.examples, lines);
  await output.stage(MODEL_FILES.log, `${JSON.stringify(record)}\n`);
  const notes = { epoch, steps: 0, metrics };
  await publishModel(run, card, { words }, encodeTensors(retrievalShapes(config, words), weights, notes));
  return { ...start, history: [record], newEpochs: 1, stoppedEarly: false };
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
