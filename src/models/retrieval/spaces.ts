// The two ways to say how near an input is to each training input.
import type { RetrievalConfig } from "./options.js";
import { addScaled, dot } from "./word2vec.js";

export interface Space {
  /** To each training input, from 0 to 1. */
  similarities(words: Int32Array): Float32Array;
  vectorOf?(words: Int32Array): Float32Array;
}

type Weigh = (words: Int32Array) => Map<number, number>;

/** Each word's count times its inverse document frequency, smoothed as in scikit-learn. */
function tfIdf(texts: readonly Int32Array[], vocabulary: number): Weigh {
  const documentCounts = new Float64Array(vocabulary);
  for (const text of texts) for (const word of new Set(text)) documentCounts[word]++;
  const idf = documentCounts.map((count) => Math.log((1 + texts.length) / (1 + count)) + 1);
  return (words) => {
    const weights = new Map<number, number>();
    for (const word of words) weights.set(word, (weights.get(word) ?? 0) + idf[word]);
    return weights;
  };
}

/** TF-IDF vectors, compared by their cosine. */
export function sparseSpace(texts: readonly Int32Array[], vocabulary: number): Space {
  const weigh = tfIdf(texts, vocabulary);
  const unit = (words: Int32Array): [number, number][] => {
    const weights = [...weigh(words)];
    const length = Math.sqrt(weights.reduce((sum, [, weight]) => sum + weight ** 2, 0));
    return weights.map(([word, weight]) => [word, weight / length]);
  };
  const lists = Array.from({ length: vocabulary }, () => ({ texts: [] as number[], weights: [] as number[] }));
  for (const [at, text] of texts.entries()) {
    for (const [word, weight] of unit(text)) {
      lists[word].texts.push(at);
      lists[word].weights.push(weight);
    }
  }
  return {
    similarities(words) {
      const sums = new Float32Array(texts.length);
      for (const [word, weight] of unit(words))
        lists[word].texts.forEach((text, at) => (sums[text] += weight * lists[word].weights[at]));
      return sums.map((sum) => Math.min(1, sum));
    },
  };
}

/** Word vectors averaged by TF-IDF. The similarity is `1 / (1 + distance)`, or `(1 + cosine) / 2`. */
export function denseSpace(
  texts: readonly Int32Array[],
  wordVectors: Float32Array,
  { embeddingSize: size, distance }: RetrievalConfig,
): Space {
  const weigh = tfIdf(texts, wordVectors.length / size);
  const vectorOf = (words: Int32Array): Float32Array => {
    const weights = weigh(words);
    const total = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
    const vector = new Float32Array(size);
    for (const [word, weight] of weights) addScaled(vector, 0, wordVectors, word * size, weight / total, size);
    return vector;
  };
  const vectors = texts.map(vectorOf);
  const squares = vectors.map((vector) => dot(vector, vector, 0));
  return {
    vectorOf,
    similarities(words) {
      const own = vectorOf(words);
      const square = dot(own, own, 0);
      return Float32Array.from(vectors, (vector, at) => {
        const product = dot(own, vector, 0);
        return distance === "cosine"
          ? (1 + product / (Math.sqrt(square * squares[at]) || 1)) / 2
          : 1 / (1 + Math.sqrt(Math.max(0, square + squares[at] - 2 * product)));
      });
    },
  };
}
