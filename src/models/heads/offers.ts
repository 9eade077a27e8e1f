// The words of a batch's inputs that a decoder may copy.
import { NameTable } from "../../core/name-table.js";
import type { BatchLayout } from "../nn/layout.js";
import { subtokensOf } from "../words/bags.js";
import { respaced } from "../words/text.js";

/** A run of words, such as a token's subtokens, and the items of a sample that show it. */
export interface CopySource {
  readonly items: readonly number[];
  readonly words: readonly string[];
  /** The word before the first. */
  readonly before?: string;
}

/** An offer is a word of a source. Those of a sample follow those of the sample before it. Plain data. */
export interface Offers {
  /** Each sample's number of offers, which is never 0. */
  readonly counts: readonly number[];
  readonly distinctWords: readonly string[];
  /** For each offer: its word and the word before it among `distinctWords`, its place in its source, and that source. */
  readonly words: Int32Array;
  readonly previous: Int32Array;
  readonly places: Int32Array;
  readonly sources: Int32Array;
  /** For each item of each source: its slot, and the source. */
  readonly slots: Int32Array;
  readonly owners: Int32Array;
  readonly sourceCount: number;
}

const LAST_PLACE = 6;
const RESPACED = LAST_PLACE + 1;
export const PLACES = RESPACED + 1;

/** A source for each distinct token. `tokensOf` gives those that an item shows. */
export function tokenSources<Item>(
  items: readonly Item[],
  tokensOf: (item: Item) => readonly string[],
  maxSubtokens: number,
): CopySource[] {
  const shownBy = new Map<string, number[]>();
  for (const [at, item] of items.entries()) {
    for (const token of tokensOf(item)) {
      if (!shownBy.get(token)?.push(at)) shownBy.set(token, [at]);
    }
  }
  return Array.from(shownBy, ([token, own]) => ({ items: own, words: subtokensOf(token, maxSubtokens) }));
}

/** A source for each word of a sequence. */
export function wordSources(words: readonly string[]): CopySource[] {
  return words.map((word, at) => ({ items: [at], words: [word], before: words[at - 1] }));
}

/** A word of a text has the space before it, so there each is also offered with the other spacing. */
export function packOffers(samples: readonly (readonly CopySource[])[], layout: BatchLayout, isText: boolean): Offers {
  const distinct = new NameTable();
  const [words, previous, places, sources, slots, owners]: number[][] = [[], [], [], [], [], []];
  let source = 0;
  const offer = (word: string, before: string, place: number): void => {
    words.push(distinct.intern(word));
    previous.push(distinct.intern(before));
    places.push(place);
    sources.push(source);
  };
  const counts = samples.map((own, sample) => {
    const first = words.length;
    for (const { items, words: run, before = "" } of own) {
      for (const item of items) {
        slots.push(layout.starts[sample] + item);
        owners.push(source);
      }
      for (const [place, word] of run.entries()) {
        offer(word, run[place - 1] ?? before, Math.min(place, LAST_PLACE));
        if (isText) offer(respaced(word), run[place - 1] ?? before, RESPACED);
      }
      source++;
    }
    return words.length - first;
  });
  return {
    counts,
    distinctWords: distinct.names,
    words: Int32Array.from(words),
    previous: Int32Array.from(previous),
    places: Int32Array.from(places),
    sources: Int32Array.from(sources),
    slots: Int32Array.from(slots),
    owners: Int32Array.from(owners),
    sourceCount: source,
  };
}
