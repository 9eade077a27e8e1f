import { defineArchitecture } from "../architecture.js";
import { gru } from "../nn/gru.js";
import { lstm } from "../nn/lstm.js";
import { sequenceEncoder } from "./encoder.js";

// The baseline of "Learning to Mine Aligned Code and Natural Language Pairs from Stack Overflow", by Yin et al.
export const seq2seq = defineArchitecture({
  name: "seq2seq",
  description: "Reads tokens or text with a BiLSTM, and writes word by word with attention and beam search.",
  ...sequenceEncoder(lstm, { forward: "forward", backward: "backward" }),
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
});

// The model without a tree in "A Neural Model for Generating Natural Language Summaries of Program Subroutines", by
// LeClair, Jiang and McMillan.
export const attendgru = defineArchitecture({
  name: "attendgru",
  description: "Reads tokens or text with a GRU, and writes word by word with another and attention, greedily.",
  ...sequenceEncoder(gru, { encoder: "forward" }),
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
});
