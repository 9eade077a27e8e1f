// From "code2seq: Generating Sequences from Structured Representations of Code", by Alon, Brody, Levy and Yahav.
import { NameTable } from "../../core/name-table.js";
import { SequenceTable } from "../../core/sequence-table.js";
import { defineArchitecture } from "../architecture.js";
import { tokenSources } from "../heads/offers.js";
import { lstm } from "../nn/lstm.js";
import { Memory } from "../nn/memory.js";
import { table } from "../nn/weight-specs.js";
import { decoderOptions, dropoutRate, layerSize, maxContexts, subtokenOptions } from "../options.js";
import { combineContexts, contextWeights, eachContext, packContexts, selectContexts } from "../path-contexts.js";
import { embedBags, packBags, partsOfType, subtokensOf, wordsIn } from "../words/bags.js";
import { buildTrie, readPaths } from "./path-trie.js";

export const code2seq = defineArchitecture({
  name: "code2seq",
  description: "Reads each path with a BiLSTM, and writes a label word by word while attending over the contexts.",
  storages: ["code2seq"],
  hasSummary: true,
  options: (z) => ({
    embeddingSize: layerSize(z, 128, "The size of a subtoken's and of a node type's embedding."),
    pathSize: layerSize(z, 128, "The size of the path LSTM's state, in each direction."),
    dropout: dropoutRate(z, 0.1, "Dropout on the encoded terminals and paths."),
    maxContexts: maxContexts(z),
    ...subtokenOptions(z),
    ...decoderOptions(z),
  }),
  defaults: { weightDecay: 0.1, minWordCount: 3 },
  small: {
    pathSize: 64,
    decoderSize: 192,
    labelEmbeddingSize: 64,
    maxContexts: 100,
    learningRate: 0.005,
  },

  vocabularyLimits: ({ maxWords }) => ({ subtokens: maxWords, types: null }),

  wordsOf({ contexts }, { maxSubtokens }) {
    const [tokens, types] = [new Set<string>(), new Set<string>()];
    for (const { start, path, end } of eachContext(contexts)) {
      tokens.add(start).add(end);
      for (const type of path) types.add(type);
    }
    return {
      subtokens: wordsIn(tokens, (token) => subtokensOf(token, maxSubtokens)),
      types: wordsIn(types, partsOfType),
    };
  },

  select: ({ contexts }, { options }, random) => selectContexts(contexts, options.maxContexts, random),

  pack(samples, layout, { options, vocabularies }) {
    const [tokens, types] = [new NameTable(), new NameTable()];
    const distinctPaths = new SequenceTable();
    const indexOfPath = (path: readonly string[]): number => {
      const steps = new Int32Array(path.length);
      for (let at = 0; at < path.length; at++) steps[at] = types.intern(path[at]);
      return distinctPaths.intern(steps, steps.length);
    };
    const slots = packContexts(samples, layout, (token) => tokens.intern(token), indexOfPath);
    const paths = Array.from({ length: distinctPaths.count }, (_, path) => distinctPaths.get(path));
    const reversed = paths.map((path) => path.toReversed());
    return {
      slots,
      tokens: packBags(tokens, vocabularies.subtokens, (token) => subtokensOf(token, options.maxSubtokens)),
      types: packBags(types, vocabularies.types, partsOfType),
      forward: buildTrie(paths, types.names.length),
      backward: buildTrie(reversed, types.names.length),
    };
  },

  copying: {
    vocabulary: "subtokens",
    sourcesOf: (contexts, { maxSubtokens }) => tokenSources(contexts, ({ start, end }) => [start, end], maxSubtokens),
  },

  memorySize: ({ decoderSize }) => decoderSize,

  weights: ({ options: { embeddingSize, pathSize, decoderSize, layerNorm }, vocabularies }) => ({
    subtokens: table(vocabularies.subtokens.size, embeddingSize),
    types: table(vocabularies.types.size, embeddingSize),
    ...lstm.weights("forward", embeddingSize, pathSize),
    ...lstm.weights("backward", embeddingSize, pathSize),
    ...contextWeights(embeddingSize, 2 * pathSize, decoderSize, layerNorm),
  }),

  encode(graph, input, layout, options) {
    const types = embedBags(graph, "types", input.types);
    const ways = (["forward", "backward"] as const).map((way) => readPaths(graph, way, types, input[way]));
    const paths = graph.concat(ways, 1);
    const tokens = embedBags(graph, "subtokens", input.tokens);
    const memory = new Memory(graph, layout, combineContexts(graph, input.slots, tokens, paths, options));
    return { memory, summary: memory.mean() };
  },
});
