// The best constant answer under each metric, which is the baseline of a model that generates.
//
// It need not be any sample's label: `get` is no method's whole name, and yet has the best subtoken F1. So the candidates
// are whole labels, runs of the commonest words, and runs of the commonest phrases. They race on ever more labels.
import { WordCounter } from "../core/word-counter.js";
import { bleu, bleuCodexglue, bleuConala, bleuSummary, ORDERS } from "../metrics/bleu.js";
import { chrf, chrfMean } from "../metrics/chrf.js";
import type { Metric } from "../metrics/metric.js";
import { f1, f1Mean } from "../metrics/subtoken-f1.js";
import { wordsOf } from "../metrics/words.js";
import type { ConstantLabels } from "./saved/model-files.js";
import { textOfLabel } from "./scoring.js";
import { textAsLabel } from "./words/text.js";

const SEARCHED = [f1, f1Mean, chrf, chrfMean, bleu, bleuConala, bleuCodexglue, bleuSummary];
const MOST_WHOLE_LABELS = 40;
const MOST_WORDS = 400;
/** The share of the labels that each round scores on, and how many candidates go on. */
const ROUNDS = [
  { share: 1 / 32, kept: 12 },
  { share: 1 / 6, kept: 3 },
  { share: 1, kept: 1 },
];
const LEAST_LABELS_IN_A_ROUND = 30;

/** `labels` are training labels in a random order. `isText` says that they are whole texts, cut into pieces. */
export function bestConstants(labels: readonly string[], isText: boolean): ConstantLabels {
  const references = labels.map((label) => textOfLabel(label, isText));
  const candidates = [...new Set(candidatesOf(labels, references, isText))].map((label) => ({
    label,
    text: textOfLabel(label, isText),
  }));
  const winnerUnder = (metric: Metric): string => {
    let left = candidates;
    for (const { share, kept } of ROUNDS) {
      const some = references.slice(0, Math.max(LEAST_LABELS_IN_A_ROUND, Math.ceil(share * references.length)));
      const scores = new Map(left.map((own) => [own, metric.score(Array<string>(some.length).fill(own.text), some)]));
      left = left.toSorted((one, other) => (scores.get(other) as number) - (scores.get(one) as number)).slice(0, kept);
      if (some.length === references.length) break;
    }
    return left[0].label;
  };
  const best = Object.fromEntries(SEARCHED.map((metric) => [metric.name, winnerUnder(metric)]));
  // Alone, recall would be won by the whole vocabulary.
  return { ...best, precision: best.f1, recall: best.f1 };
}

function candidatesOf(labels: readonly string[], references: readonly string[], isText: boolean): string[] {
  const whole = commonestOf([labels], MOST_WHOLE_LABELS);
  const pieces = labels.map((label) => label.split("|"));
  const meanLength = pieces.reduce((sum, { length }) => sum + length, 0) / labels.length;
  const longest = Math.min(MOST_WORDS, 3 * meanLength + 3);
  // No word comes twice, since F1 would count the hit again: `get get get` is a flaw of the metric, and no answer.
  const wordLists = isText ? references.map(wordsOf) : pieces;
  const words = commonestOf(
    wordLists.map((own) => new Set(own)),
    MOST_WORDS,
  );
  const ofWords = beginnings(words, longest).map((own) => (isText ? textAsLabel(own.join(" ")) : own.join("|")));
  const ofPhrases = beginnings(chainPhrases(pieces, longest), longest)
    .filter((own) => isText || new Set(own).size === own.length)
    .map((own) => own.join("|"));
  return [whole[0], ...ofWords, ...ofPhrases, ...whole.slice(1)];
}

function commonestOf(groups: readonly Iterable<string>[], most: number): string[] {
  const counter = new WordCounter(most);
  for (const group of groups) for (const item of group) counter.add(item);
  return [...counter.commonest().keys()];
}

/** The commonest n-grams of BLEU's highest order, each once, and overlapping wherever one can go on from the last. */
function chainPhrases(labels: readonly (readonly string[])[], length: number): string[] {
  const phrasesOf = (pieces: readonly string[]): Set<string> =>
    new Set(pieces.slice(ORDERS - 1).map((_, at) => pieces.slice(at, at + ORDERS).join("|")));
  const unused = commonestOf(labels.map(phrasesOf), MOST_WORDS);
  const chain: string[] = [];
  while (chain.length < length && unused.length > 0) {
    const end = `${chain.slice(1 - ORDERS).join("|")}|`;
    const next = unused.findIndex((phrase) => phrase.startsWith(end));
    const [phrase] = unused.splice(Math.max(0, next), 1);
    chain.push(...phrase.split("|").slice(next < 0 ? 0 : -1));
  }
  return chain;
}

/** Of every short length, and then of lengths a fifth apart. */
function beginnings(items: readonly string[], longest: number): string[][] {
  const found: string[][] = [];
  for (let length = 1; length <= Math.min(longest, items.length); length += Math.ceil(length / 5))
    found.push(items.slice(0, length));
  return found;
}
