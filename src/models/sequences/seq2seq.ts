// The baseline of "Learning to Mine Aligned Code and Natural Language Pairs from Stack Overflow", by Yin et al.
import { defineArchitecture } from "../architecture.js";
import { lstm } from "../nn/lstm.js";
import { Memory } from "../nn/memory.js";
import { table } from "../nn/weight-specs.js";
import { readingWords, readWords } from "./encoder.js";

export const seq2seq = defineArchitecture({
  name: "seq2seq",
  description: "Reads tokens or text with a BiLSTM, and writes word by word with attention and beam search.",
  ...readingWords,
  defaults: {
    batchSize: 32,
    embeddingSize: 512,
    dropout: 0.3,
    decoderSize: 512,
    labelEmbeddingSize: 512,
    decoderDropout: 0.3,
    maxLabelWords: 100,
    beam: 5,
  },
  small: { embeddingSize: 128, encoderSize: 96, decoderSize: 192, labelEmbeddingSize: 128, learningRate: 0.003 },

  memorySize: ({ encoderSize }) => 2 * encoderSize,

  weights: ({ options: { embeddingSize, encoderSize }, vocabularies }) => ({
    words: table(vocabularies.words.size, embeddingSize),
    ...lstm.weights("forward", embeddingSize, encoderSize),
    ...lstm.weights("backward", embeddingSize, encoderSize),
  }),

  encode(graph, input, layout, { dropout }) {
    const words = graph.dropout(graph.lookup("words", input.rows), dropout);
    const [forward, backward] = (["forward", "backward"] as const).map((way) =>
      readWords(graph, lstm, way, words, input[way]),
    );
    return {
      memory: new Memory(graph, layout, graph.dropout(graph.concat([forward.states, backward.states], 1), dropout)),
      summary: graph.concat([forward.last, backward.last], 1),
    };
  },
});
