import { greatest, logOf } from "./head.js";

/** A label so far. */
export interface Hypothesis {
  readonly sample: number;
  readonly words: readonly number[];
  readonly logProbability: number;
  /** The row of the last step that it goes on from. Before the first step, its sample. */
  readonly previous: number;
  /** For each word, the attention weights with which it was chosen. */
  readonly attention: readonly Float32Array[];
}

export interface Continuations {
  /** For each hypothesis, the probability of each word. The last ends the label. The first, the unknown word, is never chosen. */
  readonly probabilities: readonly Float32Array[];
  readonly attention?: readonly Float32Array[];
}

export interface Beam {
  readonly samples: number;
  /** 1 is greedy. */
  readonly width: number;
  readonly maxWords: number;
  /** Labels are ranked by their log-probability over this power of their length. At 0, short ones are favoured. */
  readonly lengthPower?: number;
  readonly forbidsRepeats?: boolean;
}

/** The likeliest labels of each sample, from 1 to `maxWords` long, the best first. */
export async function beamSearch(
  { samples, width, maxWords, lengthPower = 0, forbidsRepeats }: Beam,
  step: (hypotheses: readonly Hypothesis[]) => Promise<Continuations>,
): Promise<Hypothesis[][]> {
  const byProbability = ({ logProbability }: Hypothesis): number => logProbability;
  const rankOf = ({ logProbability, words }: Hypothesis): number => logProbability / (words.length + 1) ** lengthPower;
  const finished = Array.from({ length: samples }, (): Hypothesis[] => []);
  let open: Hypothesis[] = finished.map((_, sample) => ({
    sample,
    words: [],
    logProbability: 0,
    previous: sample,
    attention: [],
  }));
  for (let length = 0; open.length > 0; length++) {
    const { probabilities, attention } = await step(open);
    const choices = finished.map((): Hypothesis[] => []);
    for (const [row, hypothesis] of open.entries()) {
      const end = probabilities[row].length - 1;
      const extend = (word: number): Hypothesis => ({
        sample: hypothesis.sample,
        words: word === end ? hypothesis.words : [...hypothesis.words, word],
        logProbability: hypothesis.logProbability + logOf(probabilities[row][word]),
        previous: row,
        attention: attention && word !== end ? [...hypothesis.attention, attention[row]] : hypothesis.attention,
      });
      if (forbidsRepeats) for (const word of hypothesis.words) probabilities[row][word] = -Infinity;
      const words = length < maxWords ? greatest(probabilities[row].subarray(0, end), width, 1) : [];
      choices[hypothesis.sample].push(...(length > 0 ? [...words, end] : words).map(extend));
    }
    open = choices.flatMap((own, sample) => {
      const kept = best(own, width, byProbability);
      finished[sample] = best(
        [...finished[sample], ...kept.filter(({ words }) => words.length === length)],
        width,
        rankOf,
      );
      // A further word can only lower a probability, and seldom raises a rank.
      const threshold = finished[sample].length < width ? -Infinity : rankOf(finished[sample][width - 1]);
      return kept.filter((hypothesis) => hypothesis.words.length > length && rankOf(hypothesis) > threshold);
    });
  }
  return finished;
}

function best(hypotheses: Hypothesis[], count: number, valueOf: (hypothesis: Hypothesis) => number): Hypothesis[] {
  return hypotheses.sort((one, other) => valueOf(other) - valueOf(one)).slice(0, count);
}
