// An inverted index from the n-grams of the references to the training answers. No other n-gram can match.
//
// BLEU counts an n-gram as often as both sides have it. So its first, second and later occurrences in a text are each a
// feature of their own, and what two texts match is the number of features that they share.
import { ORDERS } from "../bleu.js";

export const NO_WORD = 0;

/** Word N of text T is `words[bounds[T] + N]`. */
export interface NumberedTexts {
  readonly words: Int32Array;
  readonly bounds: Int32Array;
}

/** Indexes orders 2 and up. Single words are too common to be worth a posting list. */
export class NgramIndex {
  /** Open addressing: the shorter n-gram, the last word, and the n-gram's own number. Words number themselves. */
  private readonly slots: Int32Array;
  private readonly shift: number;
  private count: number;
  /** By n-gram: its first feature. */
  private readonly firstFeature: Int32Array;
  /** By n-gram: the last text that had it, and how often. */
  private readonly seen: Int32Array;
  private visits = 0;
  private readonly starts: Float64Array;
  private readonly postings: Int32Array;

  /** Words are from 1 to `vocabulary`, or NO_WORD. An answer is listed by its place in `order`. */
  constructor(references: readonly Int32Array[], vocabulary: number, answers: NumberedTexts, order: Int32Array) {
    const { words, bounds } = answers;
    const most = (ORDERS - 1) * references.reduce((sum, { length }) => sum + length, 1);
    this.shift = Math.clz32(most) - 1;
    this.slots = new Int32Array(3 * 2 ** (32 - this.shift));
    this.count = vocabulary + 1;
    this.seen = new Int32Array(2 * (this.count + most));
    const mostTimes = new Int32Array(this.count + most);
    for (const reference of references)
      this.walk(reference, true, (ngram, times) => (mostTimes[ngram] = Math.max(mostTimes[ngram], times + 1)));
    this.firstFeature = new Int32Array(this.count + 1);
    for (let ngram = 0; ngram < this.count; ngram++)
      this.firstFeature[ngram + 1] = this.firstFeature[ngram] + mostTimes[ngram];

    const eachPosting = (visit: (feature: number, answer: number) => void): void =>
      order.forEach((text, answer) =>
        this.eachFeature(words.subarray(bounds[text], bounds[text + 1]), (feature) => visit(feature, answer)),
      );
    const starts = (this.starts = new Float64Array(this.firstFeature[this.count] + 2));
    eachPosting((feature) => starts[feature + 2]++);
    for (let at = 2; at < starts.length; at++) starts[at] += starts[at - 1];
    const postings = (this.postings = new Int32Array(starts[starts.length - 1]));
    eachPosting((feature, answer) => (postings[starts[feature + 1]++] = answer));
  }

  /** For each order from 0 on, and each such feature of any of the references: the answers that have it, ascending. */
  postingsOf(references: readonly Int32Array[]): Int32Array[][] {
    const features = Array.from({ length: ORDERS }, () => new Set<number>());
    for (const reference of references) this.eachFeature(reference, (feature, order) => features[order].add(feature));
    const { postings, starts } = this;
    return features.map((own) => Array.from(own, (feature) => postings.subarray(starts[feature], starts[feature + 1])));
  }

  private eachFeature(text: Int32Array, visit: (feature: number, order: number) => void): void {
    const { firstFeature } = this;
    this.walk(text, false, (ngram, times, order) => {
      if (firstFeature[ngram] + times < firstFeature[ngram + 1]) visit(firstFeature[ngram] + times, order);
    });
  }

  /** `times` is how often the text has had the n-gram before. */
  private walk(text: Int32Array, adds: boolean, visit: (ngram: number, times: number, order: number) => void): void {
    const { seen } = this;
    const mark = ++this.visits;
    for (let start = 0; start < text.length; start++) {
      let ngram = text[start];
      for (let order = 1; ngram !== NO_WORD && order < ORDERS && start + order < text.length; order++) {
        ngram = this.extend(ngram, text[start + order], adds);
        if (ngram === NO_WORD) break;
        if (seen[2 * ngram] !== mark) {
          seen[2 * ngram] = mark;
          seen[2 * ngram + 1] = 0;
        }
        visit(ngram, seen[2 * ngram + 1]++, order);
      }
    }
  }

  private extend(shorter: number, word: number, adds: boolean): number {
    if (word === NO_WORD) return NO_WORD;
    const { slots, shift } = this;
    const last = -1 >>> shift;
    let index = Math.imul(Math.imul(shorter, 0x85ebca6b) ^ word, 0x9e3779b1) >>> shift;
    for (; slots[3 * index] !== NO_WORD; index = (index + 1) & last)
      if (slots[3 * index] === shorter && slots[3 * index + 1] === word) return slots[3 * index + 2];
    if (!adds) return NO_WORD;
    slots.set([shorter, word, this.count], 3 * index);
    return this.count++;
  }
}
