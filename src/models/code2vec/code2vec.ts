// From "code2vec: Learning Distributed Representations of Code", by Alon, Zilberstein, Levy and Yahav.
import { NameTable } from "../../core/name-table.js";
import { upperBound } from "../../core/step.js";
import type { StoredContext } from "../../dataset/storage.js";
import { defineArchitecture } from "../architecture.js";
import { Memory } from "../nn/memory.js";
import { table } from "../nn/weight-specs.js";
import { dropoutRate, layerSize, maxContexts, stabilityOptions } from "../options.js";
import { combineContexts, contextWeights, eachContext, packContexts, selectContexts } from "../path-contexts.js";
import { UNKNOWN } from "../words/vocabulary.js";

function wholePath(path: readonly string[]): string {
  return path.join(",");
}

export const code2vec = defineArchitecture({
  name: "code2vec",
  description: "Embeds whole tokens and paths, pools the contexts by attention, and picks a whole label.",
  storages: ["code2vec", "code2seq"],
  hasSummary: false,
  options: (z) => ({
    embeddingSize: layerSize(
      z,
      128,
      "The size of a token's and of a path's embedding. A sample's vector is three times as long.",
    ),
    dropout: dropoutRate(z, 0.25, "Dropout on the embeddings."),
    maxContexts: maxContexts(z),
    maxWords: upperBound(z, 1, 1_301_136).describe("The size of the vocabulary of tokens."),
    maxPaths: upperBound(z, 1, 911_417).describe("The size of the vocabulary of paths."),
    ...stabilityOptions(z),
  }),
  defaults: { maxLabels: 261_245, batchSize: 256, minWordCount: 3 },
  small: {
    embeddingSize: 48,
    maxContexts: 100,
    maxWords: 100_000,
    maxPaths: 100_000,
    batchSize: 64,
    learningRate: 0.005,
  },

  vocabularyLimits: ({ maxWords, maxPaths }) => ({ tokens: maxWords, paths: maxPaths }),

  wordsOf({ contexts }) {
    const [tokens, paths] = [new Set<string>(), new Set<string>()];
    for (const { start, path, end } of eachContext(contexts)) {
      tokens.add(start).add(end);
      paths.add(wholePath(path));
    }
    return { tokens, paths };
  },

  select({ contexts }, { options, storage, vocabularies: { tokens, paths } }, random) {
    // With maxTokens or maxPaths, the dataset lacks the contexts that need a rarer word. Drop them from plain source too.
    const isUsable = ({ start, path, end }: StoredContext): boolean =>
      (!storage.maxTokens || (tokens.idOf(start) !== UNKNOWN && tokens.idOf(end) !== UNKNOWN)) &&
      (!storage.maxPaths || paths.idOf(wholePath(path)) !== UNKNOWN);
    const isLimited = Boolean(storage.maxTokens ?? storage.maxPaths);
    return selectContexts(contexts, options.maxContexts, random, isLimited ? isUsable : undefined);
  },

  pack(samples, layout, { vocabularies }) {
    const [tokens, paths] = [new NameTable<number>(), new NameTable<number>()];
    const slots = packContexts(
      samples,
      layout,
      (token) => tokens.intern(vocabularies.tokens.idOf(token)),
      (path) => paths.intern(vocabularies.paths.idOf(wholePath(path))),
    );
    return { slots, tokens: Int32Array.from(tokens.names), paths: Int32Array.from(paths.names) };
  },

  memorySize: ({ embeddingSize }) => 3 * embeddingSize,

  weights: ({ options: { embeddingSize, layerNorm }, vocabularies }) => ({
    tokens: table(vocabularies.tokens.size, embeddingSize),
    paths: table(vocabularies.paths.size, embeddingSize),
    ...contextWeights(embeddingSize, embeddingSize, 3 * embeddingSize, layerNorm),
  }),

  encode(graph, input, layout, options) {
    const [tokens, paths] = [graph.lookup("tokens", input.tokens), graph.lookup("paths", input.paths)];
    return { memory: new Memory(graph, layout, combineContexts(graph, input.slots, tokens, paths, options)) };
  },
});
