// The child-sum model of "Improved Semantic Representations From Tree-Structured Long Short-Term Memory Networks", by
// Tai, Socher and Manning.
import { NameTable } from "../../core/name-table.js";
import { upperBound } from "../../core/step.js";
import type { StoredNode } from "../../dataset/storage.js";
import { defineArchitecture, type Selection } from "../architecture.js";
import { tokenSources } from "../heads/offers.js";
import { Memory } from "../nn/memory.js";
import { normWeights, table } from "../nn/weight-specs.js";
import { decoderOptions, dropoutRate, layerSize, subtokenOptions } from "../options.js";
import { embedBags, packBags, partsOfType, subtokensOf, wordsIn } from "../words/bags.js";
import { childSumWeights, runChildSum } from "./child-sum.js";
import { orderForest } from "./forest.js";

// Above the number of types in any batch, so that a token and a type fit in one number.
const TYPE_RANGE = 2 ** 20;
const EMBEDDING_LIMIT = 0.5;

/** The first nodes of a tree in pre-order form a tree too. */
function firstNodes(ast: readonly StoredNode[], count: number): StoredNode[] {
  return ast.slice(0, count).map((node) => ({ ...node, children: node.children.filter((child) => child < count) }));
}

export const treelstm = defineArchitecture({
  name: "treelstm",
  description:
    "Reads a tree from its leaves up with a child-sum LSTM, and writes a label while attending over the nodes.",
  storages: ["json AST", "csv AST"],
  hasSummary: true,
  options: (z) => ({
    embeddingSize: layerSize(z, 300, "The size of a subtoken's and of a node type's embedding."),
    hiddenSize: layerSize(z, 150, "The size of a node's state."),
    dropout: dropoutRate(z, 0.1, "Dropout on the nodes' inputs."),
    maxNodes: upperBound(z, 2, 5000).describe(
      "The most nodes of a tree that the model reads: the first, in source order.",
    ),
    ...subtokenOptions(z),
    ...decoderOptions(z),
  }),
  defaults: { weightDecay: 0.1, minWordCount: 3, learningRate: 0.0015 },
  small: { embeddingSize: 64, hiddenSize: 96, decoderSize: 128, labelEmbeddingSize: 64, learningRate: 0.005 },

  vocabularyLimits: ({ maxWords }) => ({ subtokens: maxWords, types: null }),

  wordsOf: ({ ast = [] }, { maxSubtokens }) => ({
    subtokens: wordsIn(new Set(ast.map(({ token }) => token)), (token) => subtokensOf(token, maxSubtokens)),
    types: wordsIn(new Set(ast.map(({ typeLabel }) => typeLabel)), partsOfType),
  }),

  select({ ast = [] }, { options: { maxNodes } }): Selection<StoredNode> {
    // A lone node becomes its own child, so that every root is an inner node.
    if (ast.length === 1) return { items: [{ ...ast[0], children: [1] }, ast[0]], places: [0, -1] };
    const items = maxNodes !== null && ast.length > maxNodes ? firstNodes(ast, maxNodes) : ast;
    return { items, places: Int32Array.from(items.keys()) };
  },

  pack(trees, layout, { options, vocabularies }) {
    const [tokens, types, pairs] = [new NameTable(), new NameTable(), new NameTable<number>()];
    const inputs = trees.map((nodes) =>
      nodes.map(({ token, typeLabel }) => pairs.intern(tokens.intern(token) * TYPE_RANGE + types.intern(typeLabel))),
    );
    return {
      tokens: packBags(tokens, vocabularies.subtokens, (token) => subtokensOf(token, options.maxSubtokens)),
      types: packBags(types, vocabularies.types, partsOfType),
      tokenOfInput: Int32Array.from(pairs.names, (pair) => Math.floor(pair / TYPE_RANGE)),
      typeOfInput: Int32Array.from(pairs.names, (pair) => pair % TYPE_RANGE),
      forest: orderForest(trees, inputs, pairs.names.length, layout),
    };
  },

  copying: {
    vocabulary: "subtokens",
    sourcesOf: (nodes, { maxSubtokens }) =>
      tokenSources(nodes, ({ token, children }) => (children.length === 0 ? [token] : []), maxSubtokens),
  },

  memorySize: ({ hiddenSize }) => hiddenSize,

  weights: ({ options: { embeddingSize, hiddenSize, layerNorm }, vocabularies }) => ({
    subtokens: table(vocabularies.subtokens.size, embeddingSize, EMBEDDING_LIMIT),
    types: table(vocabularies.types.size, embeddingSize, EMBEDDING_LIMIT),
    ...childSumWeights(embeddingSize, hiddenSize),
    ...(layerNorm && normWeights("tree.norm", hiddenSize)),
  }),

  encode(graph, input, layout, { dropout, hiddenSize, layerNorm }) {
    const inputs = graph.add(
      { value: embedBags(graph, "subtokens", input.tokens), rows: input.tokenOfInput },
      { value: embedBags(graph, "types", input.types), rows: input.typeOfInput },
    );
    const hidden = runChildSum(graph, graph.dropout(inputs, dropout), input.forest, hiddenSize);
    const states = graph.concat(hidden, 0);
    const shown = layerNorm ? graph.activate(graph.layerNorm(states, "tree.norm"), "tanh") : states;
    const memory = new Memory(graph, layout, graph.gather(shown, input.forest.slots));
    return { memory, summary: graph.gather(memory.slots, Int32Array.from(layout.starts)) };
  },
});
