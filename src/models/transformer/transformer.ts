// A transformer over a tree's leaves. A word's position is its place in the sample and in its token, and its ancestors.
import { NameTable } from "../../core/name-table.js";
import { wholeNumber } from "../../core/step.js";
import { defineArchitecture } from "../architecture.js";
import { wordSources } from "../heads/offers.js";
import type { Value } from "../nn/graph.js";
import { Memory } from "../nn/memory.js";
import { positionTable, table } from "../nn/weight-specs.js";
import {
  beamOptions,
  dropoutRate,
  layerSize,
  maxInputWords,
  reverseOption,
  subtokenOptions,
  writingOptions,
} from "../options.js";
import { embedBags, embedIds, packBags, partsOfType, wordsIn } from "../words/bags.js";
import { attentionSublayer, attentionWeights, feedForwardSublayer, feedForwardWeights } from "./blocks.js";
import { keysAndValues, layerNames, stackWeights, type KeysAndValues } from "./blocks.js";
import { EMBEDDING_LIMIT, transformerLayers } from "./decoder-layers.js";
import { selectLeafWords, type LeafWord } from "./leaf-words.js";

const MOST_LAYERS = 48;

export const transformer = defineArchitecture({
  name: "transformer",
  description:
    "Reads a tree's leaves with their ancestors, or tokens, or text, and writes a label that may copy their words.",
  storages: ["json AST", "csv AST", "tokens"],
  hasSummary: true,
  options: (z) => ({
    reverse: reverseOption(z),
    hiddenSize: layerSize(z, 96, "The size of a word's vector, in every layer."),
    heads: wholeNumber(z, 1).default(4).describe("The number of attention heads. It must divide `hiddenSize`."),
    feedForwardSize: layerSize(z, 192, "The width of the feed-forward sublayers."),
    encoderLayers: wholeNumber(z, 1).max(MOST_LAYERS).default(2).describe("The number of layers that read the input."),
    decoderLayers: wholeNumber(z, 1).max(MOST_LAYERS).default(1).describe("The number of layers that write the label."),
    ancestors: wholeNumber(z)
      .max(8)
      .default(3)
      .describe("How many of a leaf's ancestors add their types to its words."),
    dropout: dropoutRate(z, 0.1, "Dropout on the output of each sublayer."),
    wordDropout: dropoutRate(z, 0.25, "The share of input words that training takes for unknown."),
    maxInputWords: maxInputWords(z),
    ...subtokenOptions(z),
    ...writingOptions(z),
    ...beamOptions(z),
  }),
  defaults: {
    copy: true,
    weightDecay: 0.3,
    maxInputWords: 400,
    maxSubtokens: 8,
    maxLabelWords: 400,
    lengthPower: 0,
    minWordCount: 5,
  },
  relativeEpochs: 0.5,
  small: { maxInputWords: 96, dropout: 0, wordDropout: 0.15, weightDecay: 0.1 },
  check: ({ hiddenSize, heads }) =>
    hiddenSize % heads === 0 ? undefined : `heads, which is ${heads}, must divide hiddenSize, which is ${hiddenSize}.`,

  vocabularyLimits: ({ maxWords }) => ({ words: maxWords, types: null }),

  wordsOf(sample, options) {
    const { items } = selectLeafWords(sample, options);
    return { words: new Set(items.map(({ word }) => word)), types: wordsIn(typesIn(items), partsOfType) };
  },

  select: (sample, { options }) => selectLeafWords(sample, options),

  pack(samples, _, { options, vocabularies }) {
    const items = samples.flat();
    const levels = Array.from({ length: levelsOf(options.ancestors, vocabularies.types.words) }, (_, level) => {
      const types = new NameTable();
      const rows = Int32Array.from(items.map((item) => types.intern(item.types[level] ?? "")));
      return { rows, bags: packBags(types, vocabularies.types, partsOfType) };
    });
    return {
      words: Int32Array.from(items.map(({ word }) => vocabularies.words.idOf(word))),
      places: Int32Array.from(items.map(({ place }) => Math.min(place, options.maxSubtokens - 1))),
      positions: Int32Array.from(samples.flatMap((own) => [...own.keys()])),
      levels,
    };
  },

  vectorWords: {
    table: "words",
    idsOf(sample, { options, vocabularies }) {
      const { items } = selectLeafWords(sample, { ...options, maxInputWords: Infinity });
      return items.map(({ word }) => vocabularies.words.idOf(word));
    },
  },

  copying: { vocabulary: "words", sourcesOf: (items) => wordSources(items.map(({ word }) => word)) },
  decoder: ({ options, vocabularies }) => transformerLayers(vocabularies.words, options),
  memorySize: ({ hiddenSize }) => hiddenSize,

  weights({ options, vocabularies: { words, types } }) {
    const { hiddenSize, maxSubtokens, maxInputWords: positions, ancestors, encoderLayers } = options;
    const ofTypes = table(types.size, hiddenSize, EMBEDDING_LIMIT);
    return {
      // The last row starts a label.
      words: table(words.size + 1, hiddenSize, EMBEDDING_LIMIT),
      places: positionTable(maxSubtokens, hiddenSize, EMBEDDING_LIMIT),
      positions: positionTable(positions, hiddenSize, EMBEDDING_LIMIT),
      ...Object.fromEntries(layerNames("types", levelsOf(ancestors, types.words)).map((name) => [name, ofTypes])),
      ...stackWeights("encoder", encoderLayers, hiddenSize, (name) => ({
        ...attentionWeights(`${name}.self`, options),
        ...feedForwardWeights(`${name}.forward`, options),
      })),
    };
  },

  encode(graph, input, layout, options) {
    let x = graph.add(
      embedIds(graph, "words", graph.dropWords(input.words, options.wordDropout)),
      embedIds(graph, "places", input.places),
      embedIds(graph, "positions", input.positions),
      ...input.levels.map(({ bags, rows }, level) => ({ value: embedBags(graph, `types.${level}`, bags), rows })),
    );
    for (const name of layerNames("encoder", options.encoderLayers)) {
      const read = (normalized: Value): KeysAndValues => keysAndValues(graph, `${name}.self`, normalized);
      x = attentionSublayer(graph, `${name}.self`, x, read, options, {
        queries: layout.sizes,
        keys: layout.sizes,
      }).output;
      x = feedForwardSublayer(graph, `${name}.forward`, x, options);
    }
    const memory = new Memory(graph, layout, graph.layerNorm(x, "encoder.norm"));
    return { memory, summary: memory.mean() };
  },
});

/** A model of plain tokens knows no type. */
function levelsOf(ancestors: number, types: readonly string[]): number {
  return types.length > 0 ? ancestors + 1 : 0;
}

function typesIn(items: readonly LeafWord[]): Set<string> {
  const found = new Set<string>();
  for (const { types, place } of items) if (place === 0) for (const type of types) found.add(type);
  return found;
}
