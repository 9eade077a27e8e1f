// The BLEU Optimal Score: the most that a model can reach by giving answers that it was trained on.
import { grouped } from "../../core/counting.js";
import { TreemillError } from "../../core/errors.js";
import { withRoom } from "../../core/int-arrays.js";
import { bleuConala, conalaWords } from "../bleu.js";
import { textsOf, type Reference } from "../metric.js";
import { NO_WORD } from "./ngram-index.js";
import { CeilingSearch, LONGEST_REFERENCE, type BestAnswer } from "./search.js";

export interface Ceiling {
  /** `bleu-conala` of all the picks together. */
  readonly score: number;
  /** The best training answer for each test answer. */
  readonly picks: readonly BestAnswer[];
  /** The time to tokenize and index, and the time to search. */
  readonly seconds: { readonly index: number; readonly search: number };
}

export function bleuCeiling(
  train: readonly string[],
  test: readonly Reference[],
  onProgress?: (done: number) => void,
): Ceiling {
  if (train.length === 0) throw new TreemillError("There is no training answer.");
  const startTime = performance.now();
  const numbers = new Map<string, number>();
  const numberOf = (word: string): number => numbers.get(word) ?? numbers.set(word, numbers.size + 1).size;
  const references = test.map((reference, at) => {
    const own = textsOf(reference).map((text) => Int32Array.from(conalaWords(text), numberOf));
    const length = own.reduce((sum, words) => sum + words.length, 0);
    if (length > LONGEST_REFERENCE)
      throw new TreemillError(
        `Test answer ${grouped(at + 1)} has ${grouped(length)} tokens. The ceiling takes up to ${grouped(LONGEST_REFERENCE)}.`,
      );
    return own;
  });
  let words: Int32Array = new Int32Array(1024);
  const bounds = new Int32Array(train.length + 1);
  for (const [at, text] of train.entries()) {
    const own = conalaWords(text);
    bounds[at + 1] = bounds[at] + own.length;
    words = withRoom(words, bounds[at + 1]);
    for (let place = 0; place < own.length; place++) words[bounds[at] + place] = numbers.get(own[place]) ?? NO_WORD;
  }
  const search = new CeilingSearch(references.flat(), numbers.size, { words, bounds });
  const searchTime = performance.now();
  const picks = references.map((own, at) => {
    onProgress?.(at);
    return search.find(own);
  });
  const seconds = { index: (searchTime - startTime) / 1000, search: (performance.now() - searchTime) / 1000 };
  const answers = picks.map(({ answer }) => train[answer]);
  return { score: bleuConala.score(answers, test), picks, seconds };
}
