// The training answer with the highest unsmoothed BLEU against a question's answer, exactly.
//
// One that shares no 4-gram scores 0, so the index names all that matter. A few with many 4-grams give a score to beat.
// That rules out answers which are too short or too long, and since answers are numbered by length, the rest are one
// stretch of each list. There the lists give three of the four precisions, and words are counted only where a perfect
// fourth would win.
import { BLEU_WIDTH, bleuConala, brevityPenalty, countNgrams, EXPECTED_WORDS, ORDERS, PREDICTED } from "../bleu.js";
import { sortedByKey } from "../../core/int-arrays.js";
import { NgramIndex, type Corpus } from "./ngram-index.js";

export interface Best {
  /** From 0. The first of those that tie, so the first of all where none scores. */
  readonly answer: number;
  readonly score: number;
}

/** Matches are counted in 16 bits. */
export const LONGEST_QUESTION = 0xffff;
const FIRST_GUESSES = 8;
// Rounding must never rule out a tie.
const SLACK = 1 - 1e-9;

export class CeilingSearch {
  private readonly index: NgramIndex;
  /** The answers by length, and those lengths. */
  private readonly order: Int32Array;
  private readonly lengths: Int32Array;
  /** For orders 2 to 4, by place in `order`. All zero between questions. */
  private readonly matches: readonly Uint16Array[];
  /** By word, how many the question has that are not matched yet. */
  private readonly unmatched: Int32Array;
  private readonly counts = new Float64Array(BLEU_WIDTH);
  private best: Best = { answer: 0, score: 0 };

  constructor(
    questions: readonly Int32Array[],
    vocabulary: number,
    private readonly answers: Corpus,
  ) {
    const { bounds } = answers;
    const lengthOf = (answer: number): number => bounds[answer + 1] - bounds[answer];
    this.order = sortedByKey(
      new Int32Array(bounds.length - 1).map((_, answer) => answer),
      lengthOf,
    );
    this.lengths = this.order.map(lengthOf);
    this.index = new NgramIndex(questions, vocabulary, answers, this.order);
    this.matches = [2, 3, 4].map(() => new Uint16Array(this.order.length));
    this.unmatched = new Int32Array(vocabulary + 1);
  }

  /** Of one of the questions that it was made for. */
  find(question: Int32Array): Best {
    const [, pairs, triples, quadruples] = this.index.holdersOf(question);
    const [twos, threes, fours] = this.matches;
    const { lengths } = this;
    this.best = { answer: 0, score: 0 };
    if (quadruples.every(({ length }) => length === 0)) return this.best;
    addAll(quadruples, fours, 0, lengths.length);
    for (const place of this.guesses(question.length)) {
      countNgrams(this.wordsAt(place), question, this.counts.fill(0));
      this.offer(place);
    }

    const ceilingAt = (length: number): number =>
      penaltyTimesShares(length, question.length, (order) => Math.min(length, question.length) - order);
    const isHopeless = (length: number): boolean => length < ORDERS || ceilingAt(length) < this.bar;
    const from = firstWhere(lengths, (length) => length >= question.length || !isHopeless(length));
    const to = firstWhere(lengths, (length) => length > question.length && isHopeless(length));
    addAll(triples, threes, from, to);
    addAll(pairs, twos, from, to);
    for (const word of question) this.unmatched[word]++;
    for (let place = from; place < to;) place = this.tryLength(place, question);
    for (const word of question) this.unmatched[word] = 0;
    fours.fill(0);
    for (const matches of [twos, threes]) matches.fill(0, from, to);
    return this.best;
  }

  /** What the fourth power of a score, from 0 to 1, must reach. */
  private get bar(): number {
    return SLACK * (this.best.score / 100) ** ORDERS;
  }

  /** Those with the greatest share of 4-grams. */
  private guesses(questionLength: number): number[] {
    const { lengths } = this;
    const [, , fours] = this.matches;
    const kept: { place: number; share: number }[] = [];
    let least = 0;
    for (let place = 0; place < fours.length; place++) {
      const size = Math.max(lengths[place], questionLength);
      if (fours[place] <= least * size) continue;
      kept.push({ place, share: fours[place] / size });
      if (kept.sort((one, other) => other.share - one.share).length <= FIRST_GUESSES) continue;
      kept.pop();
      least = kept[FIRST_GUESSES - 1].share;
    }
    return kept.map(({ place }) => place);
  }

  /** Goes through the answers as long as the one at `first`, and returns the place after them. */
  private tryLength(first: number, question: Int32Array): number {
    const { lengths, counts } = this;
    const [twos, threes, fours] = this.matches;
    const length = lengths[first];
    const perfect = penaltyTimesShares(length, question.length, (order) =>
      order === 0 ? Math.min(length, question.length) : 1,
    );
    let needed = this.bar / perfect;
    let place = first;
    for (; place < lengths.length && lengths[place] === length; place++) {
      const product = twos[place] * threes[place] * fours[place];
      if (product === 0 || product < needed) continue;
      counts.set([this.matchedWords(this.wordsAt(place)), twos[place], threes[place], fours[place]]);
      for (let order = 0; order < ORDERS; order++) counts[PREDICTED + order] = length - order;
      counts[EXPECTED_WORDS] = question.length;
      this.offer(place);
      needed = this.bar / perfect;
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
function penaltyTimesShares(length: number, questionLength: number, matchesAt: (order: number) => number): number {
  let product = brevityPenalty(length, questionLength) ** ORDERS;
  for (let order = 0; order < ORDERS; order++) product *= matchesAt(order) / (length - order);
  return product;
}

function addAll(lists: readonly Int32Array[], matches: Uint16Array, from: number, to: number): void {
  for (const list of lists) {
    const end = firstWhere(list, (place) => place >= to);
    for (let at = firstWhere(list, (place) => place >= from); at < end; at++) matches[list[at]]++;
  }
}

/** Of an ascending list, for a test that stays true from there on. */
function firstWhere(list: Int32Array, passes: (value: number) => boolean): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(list[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}
