// The model without a tree in "A Neural Model for Generating Natural Language Summaries of Program Subroutines", by
// LeClair, Jiang and McMillan.
import { defineArchitecture } from "../architecture.js";
import { gru } from "../nn/gru.js";
import { Memory } from "../nn/memory.js";
import { table } from "../nn/weight-specs.js";
import { readingWords, readWords } from "./encoder.js";

export const attendgru = defineArchitecture({
  name: "attendgru",
  description: "Reads tokens or text with a GRU, and writes word by word with another and attention, greedily.",
  ...readingWords,
  recurrence: gru,
  defaults: {
    batchSize: 200,
    epochs: 100,
    patience: 10,
    decoderSize: 256,
    labelEmbeddingSize: 256,
    decoderDropout: 0,
    maxLabelWords: 100,
  },
  small: {
    embeddingSize: 96,
    encoderSize: 128,
    decoderSize: 128,
    labelEmbeddingSize: 96,
    batchSize: 64,
    learningRate: 0.003,
  },

  memorySize: ({ encoderSize }) => encoderSize,

  weights: ({ options: { embeddingSize, encoderSize }, vocabularies }) => ({
    words: table(vocabularies.words.size, embeddingSize),
    ...gru.weights("encoder", embeddingSize, encoderSize),
  }),

  encode(graph, input, layout, { dropout }) {
    const words = graph.dropout(graph.lookup("words", input.rows), dropout);
    const { states, last } = readWords(graph, gru, "encoder", words, input.forward);
    return { memory: new Memory(graph, layout, graph.dropout(states, dropout)), summary: last };
  },
});
