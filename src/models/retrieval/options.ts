import { upperBound, wholeNumber, type OptionsOf, type Zod } from "../../core/step.js";
import type { TrainingConfig } from "../config.js";
import { layerSize, reverseOption } from "../options.js";

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the config's type comes from it
export const retrievalOptions = (zod: Zod) => ({
  reverse: reverseOption(zod),
  vectors: zod
    .enum(["word2vec", "tfidf"])
    .default("word2vec")
    .describe(
      "`word2vec` averages its words' vectors by TF-IDF. `tfidf` is those weights alone, and needs no training.",
    ),
  distance: zod
    .enum(["euclidean", "cosine"])
    .default("euclidean")
    .describe("How nearness is measured. With `vectors: tfidf`, both give the same order."),
  embeddingSize: layerSize(zod, 800, "The size of a word's vector."),
  window: wholeNumber(zod, 1).default(5).describe("The most words on each side from which word2vec guesses a word."),
  maxWords: upperBound(zod, 1, 190_000).describe("The size of the vocabulary of input words."),
});

export type RetrievalConfig = TrainingConfig & OptionsOf<ReturnType<typeof retrievalOptions>>;
