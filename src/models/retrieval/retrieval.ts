// After "Retrieval on Source Code: A Neural Code Search", by Sachdev et al.
import { upperBound, wholeNumber, type OptionsOf, type Zod } from "../../core/step.js";
import type { ModelKind } from "../architecture.js";
import type { TrainingConfig } from "../config.js";
import { layerSize, reverseOption } from "../options.js";

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the config's type comes from it
const options = (zod: Zod) => ({
  reverse: reverseOption(zod),
  vectors: zod
    .enum(["word2vec", "tfidf"])
    .default("word2vec")
    .describe(
      "`word2vec` averages its words' vectors by TF-IDF. `tfidf` is those weights alone, and needs no training.",
    ),
  distance: zod.enum(["euclidean", "cosine"]).default("euclidean").describe("For `tfidf`, both give the same order."),
  embeddingSize: layerSize(zod, 800, "The size of a word's vector."),
  window: wholeNumber(zod, 1).default(5).describe("The most words on each side from which word2vec guesses a word."),
  maxWords: upperBound(zod, 1, 190_000).describe("The size of the vocabulary of input words."),
});

export type RetrievalConfig = TrainingConfig & OptionsOf<ReturnType<typeof options>>;

export const retrieval: ModelKind<ReturnType<typeof options>> = {
  name: "retrieval",
  otherNames: ["CodeSearch"],
  description:
    "Gives the answer of the training sample whose input is nearest. Of the shared keys it takes `size`, `epochs`, `learningRate`, `minWordCount`, `validationShare`, `language` and `seed`.",
  storages: ["tokens"],
  options,
  defaults: { epochs: 100, learningRate: 0.025 },
  small: { embeddingSize: 100, epochs: 20 },
};
