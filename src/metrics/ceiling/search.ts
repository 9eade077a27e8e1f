// The training answer with the highest unsmoothed BLEU against a sample's references. The search is exact.
//
// An answer that shares no 4-gram scores 0, so the index lists all that matter. The few with the most 4-grams give
// a score to beat, which rules out answers that are too short or too long. Answers are numbered by length, so the rest
// are one slice of each posting list. Those slices give the precisions of orders 2 to 4, and single words are counted
// only for an answer that would win if they all matched.
import { firstWhere } from "../../core/first-where.js";
import { countBelow, sortedByKey } from "../../core/int-arrays.js";
import { BLEU_WIDTH, bleuConala, brevityPenalty, countNgrams, EXPECTED_WORDS, ORDERS, PREDICTED } from "../bleu.js";
import { NgramIndex, type NumberedTexts } from "./ngram-index.js";

export interface BestAnswer {
  /** Its index. Among ties, the lowest, which is 0 if no answer scores. */
  readonly answer: number;
  readonly score: number;
}

/** Matches are counted in 16 bits. */
export const LONGEST_REFERENCE = 0xffff;
const FIRST_GUESSES = 8;
// Rounding must never rule out a tie.
const SLACK = 1 - 1e-9;

export class CeilingSearch {
  private readonly index: NgramIndex;
  /** The answers by length, and those lengths. */
  private readonly order: Int32Array;
  private readonly lengths: Int32Array;
  /** For orders 2 to 4, by place in `order`. All zero between references. */
  private readonly matches: readonly Uint16Array[];
  /** By word, how many the references have that are not matched yet. */
  private readonly unmatched: Int32Array;
  private readonly counts = new Float64Array(BLEU_WIDTH);
  private best: BestAnswer = { answer: 0, score: 0 };

  constructor(
    references: readonly Int32Array[],
    vocabulary: number,
    private readonly answers: NumberedTexts,
  ) {
    const { bounds } = answers;
    const lengthOf = (answer: number): number => bounds[answer + 1] - bounds[answer];
    const unsorted = new Int32Array(bounds.length - 1).map((_, answer) => answer);
    this.order = sortedByKey(unsorted, lengthOf);
    this.lengths = this.order.map(lengthOf);
    this.index = new NgramIndex(references, vocabulary, answers, this.order);
    this.matches = [2, 3, 4].map(() => new Uint16Array(this.order.length));
    this.unmatched = new Int32Array(vocabulary + 1);
  }

  /** `references` are one sample's, out of those given to the constructor. */
  find(references: readonly Int32Array[]): BestAnswer {
    const [, pairs, triples, quadruples] = this.index.postingsOf(references);
    const [twos, threes, fours] = this.matches;
    const { lengths } = this;
    this.best = { answer: 0, score: 0 };
    if (quadruples.every(({ length }) => length === 0)) return this.best;
    addAll(quadruples, fours, 0, lengths.length);
    // The brevity penalty goes by the shortest.
    const shortest = Math.min(...references.map(({ length }) => length));
    for (const place of this.guesses(shortest)) {
      countNgrams(this.wordsAt(place), references, this.counts.fill(0));
      this.offer(place);
    }

    const mostMatches = [this.expectWords(references), pairs.length, triples.length, quadruples.length];
    const ceilingAt = (length: number): number =>
      penaltyTimesShares(length, shortest, (order) => Math.min(length - order, mostMatches[order]));
    const isHopeless = (length: number): boolean => length < ORDERS || ceilingAt(length) < this.threshold;
    const from = firstWhere(lengths, (length) => length >= shortest || !isHopeless(length));
    const to = firstWhere(lengths, (length) => length > shortest && isHopeless(length));
    addAll(triples, threes, from, to);
    addAll(pairs, twos, from, to);
    for (let place = from; place < to;) place = this.tryLength(place, shortest, mostMatches[0]);
    for (const reference of references) for (const word of reference) this.unmatched[word] = 0;
    fours.fill(0);
    for (const matches of [twos, threes]) matches.fill(0, from, to);
    return this.best;
  }

  /** A word can match as often as one of the references has it. Returns how many can in all. */
  private expectWords(references: readonly Int32Array[]): number {
    const { unmatched } = this;
    let total = 0;
    for (const reference of references) {
      for (const word of reference) {
        if (unmatched[word] > 0) unmatched[word]--;
        else total++;
      }
      for (const word of reference) unmatched[word]++;
    }
    return total;
  }

  /** What the fourth power of a score, from 0 to 1, must reach. */
  private get threshold(): number {
    return SLACK * (this.best.score / 100) ** ORDERS;
  }

  /** The few answers with the greatest share of matching 4-grams. */
  private guesses(referenceLength: number): number[] {
    const { lengths } = this;
    const [, , fours] = this.matches;
    const kept: { place: number; share: number }[] = [];
    let least = 0;
    for (let place = 0; place < fours.length; place++) {
      const size = Math.max(lengths[place], referenceLength);
      if (fours[place] <= least * size) continue;
      kept.push({ place, share: fours[place] / size });
      if (kept.sort((one, other) => other.share - one.share).length <= FIRST_GUESSES) continue;
      kept.pop();
      least = kept[FIRST_GUESSES - 1].share;
    }
    return kept.map(({ place }) => place);
  }

  /** Tries all the answers of the same length as the one at `first`, and returns the place after them. */
  private tryLength(first: number, shortest: number, expectedWords: number): number {
    const { lengths, counts } = this;
    const [twos, threes, fours] = this.matches;
    const length = lengths[first];
    const perfect = penaltyTimesShares(length, shortest, (order) =>
      order === 0 ? Math.min(length, expectedWords) : 1,
    );
    let needed = this.threshold / perfect;
    let place = first;
    for (; place < lengths.length && lengths[place] === length; place++) {
      const product = twos[place] * threes[place] * fours[place];
      if (product === 0 || product < needed) continue;
      counts.set([this.matchedWords(this.wordsAt(place)), twos[place], threes[place], fours[place]]);
      for (let order = 0; order < ORDERS; order++) counts[PREDICTED + order] = length - order;
      counts[EXPECTED_WORDS] = shortest;
      this.offer(place);
      needed = this.threshold / perfect;
    }
    return place;
  }

  private matchedWords(words: Int32Array): number {
    const { unmatched } = this;
    let matched = 0;
    for (let at = 0; at < words.length; at++) if (unmatched[words[at]]-- > 0) matched++;
    for (let at = 0; at < words.length; at++) unmatched[words[at]]++;
    return matched;
  }

  private wordsAt(place: number): Int32Array {
    const { words, bounds } = this.answers;
    return words.subarray(bounds[this.order[place]], bounds[this.order[place] + 1]);
  }

  private offer(place: number): void {
    const [answer, score] = [this.order[place], bleuConala.figure(this.counts)];
    if (score > this.best.score || (score === this.best.score && answer < this.best.answer))
      this.best = { answer, score };
  }
}

/** The fourth power of BLEU, from 0 to 1, for an answer that has so many matches at each order. */
function penaltyTimesShares(length: number, referenceLength: number, matchesAt: (order: number) => number): number {
  let product = brevityPenalty(length, referenceLength) ** ORDERS;
  for (let order = 0; order < ORDERS; order++) product *= matchesAt(order) / (length - order);
  return product;
}

function addAll(lists: readonly Int32Array[], matches: Uint16Array, from: number, to: number): void {
  for (const list of lists) {
    const end = countBelow(list, to);
    for (let at = countBelow(list, from); at < end; at++) matches[list[at]]++;
  }
}
