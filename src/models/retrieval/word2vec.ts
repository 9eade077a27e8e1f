// The continuous bag of words with negative sampling, from "Distributed Representations of Words and Phrases and their
// Compositionality", by Mikolov et al. The constants are the defaults of that paper's program.
import { Random } from "../../core/random.js";
import type { RetrievalConfig } from "./options.js";

const NEGATIVES = 5;
const NOISE_POWER = 0.75;
const NOISE_TABLE_SIZE = 1 << 22;
/** A word that makes up a greater share of the text is subsampled. */
const FREQUENT = 1e-3;
const LAST_RATE = 1e-4;

export class Word2Vec {
  /** A row a word. */
  readonly vectors: Float32Array;
  private readonly outputs: Float32Array;
  private readonly random: Random;
  private readonly noise = new Int32Array(NOISE_TABLE_SIZE);
  private readonly keepChances: Float64Array;
  private readonly mean: Float32Array;
  private readonly error: Float32Array;

  /** Words are numbered from 0 to `vocabulary - 1`. */
  constructor(
    texts: readonly Int32Array[],
    vocabulary: number,
    private readonly config: RetrievalConfig,
  ) {
    const size = config.embeddingSize;
    this.random = new Random(config.seed, "word2vec");
    this.vectors = new Float32Array(vocabulary * size).map(() => (2 * this.random.fraction() - 1) / size);
    this.outputs = new Float32Array(vocabulary * size);
    [this.mean, this.error] = [new Float32Array(size), new Float32Array(size)];
    const counts = new Float64Array(vocabulary);
    for (const text of texts) for (const word of text) counts[word]++;
    const threshold = FREQUENT * counts.reduce((sum, count) => sum + count, 0);
    this.keepChances = counts.map((count) => ((Math.sqrt(count / threshold) + 1) * threshold) / count);
    const noiseSum = counts.reduce((sum, count) => sum + count ** NOISE_POWER, 0);
    let filled = 0;
    counts.forEach((count, word) =>
      this.noise.fill(word, filled, (filled += (NOISE_TABLE_SIZE * count ** NOISE_POWER) / noiseSum)),
    );
  }

  /** `progress` runs from 0 to 1 over the whole training. */
  learn(text: Int32Array, progress: number): void {
    const { random, mean, error, vectors } = this;
    const { window, learningRate, embeddingSize: size } = this.config;
    const rate = learningRate + progress * (LAST_RATE - learningRate);
    const words = text.filter((word) => random.fraction() < this.keepChances[word]);
    if (words.length < 2) return;
    for (let centre = 0; centre < words.length; centre++) {
      const reach = 1 + random.below(window);
      const [from, to] = [Math.max(0, centre - reach), Math.min(words.length, centre + reach + 1)];
      mean.fill(0);
      for (let at = from; at < to; at++)
        if (at !== centre) addScaled(mean, 0, vectors, words[at] * size, 1 / (to - from - 1), size);
      error.fill(0);
      this.trainOutput(words[centre], 1, rate);
      for (let drawn = 0; drawn < NEGATIVES; drawn++) {
        const other = this.noise[random.below(NOISE_TABLE_SIZE)];
        if (other !== words[centre]) this.trainOutput(other, 0, rate);
      }
      for (let at = from; at < to; at++) if (at !== centre) addScaled(vectors, words[at] * size, error, 0, 1, size);
    }
  }

  private trainOutput(word: number, truth: number, rate: number): void {
    const { mean, error, outputs } = this;
    const row = word * mean.length;
    const step = rate * (truth - 1 / (1 + Math.exp(-dot(mean, outputs, row))));
    for (let at = 0; at < mean.length; at++) {
      const output = outputs[row + at];
      error[at] += step * output;
      outputs[row + at] = output + step * mean[at];
    }
  }
}

export function addScaled(
  sums: Float32Array,
  to: number,
  terms: Float32Array,
  from: number,
  scale: number,
  size: number,
): void {
  for (let at = 0; at < size; at++) sums[to + at] += scale * terms[from + at];
}

/** Of a vector and the row of `rows` that starts at `from`. */
export function dot(vector: Float32Array, rows: Float32Array, from: number): number {
  let sum = 0;
  for (let at = 0; at < vector.length; at++) sum += vector[at] * rows[from + at];
  return sum;
}
