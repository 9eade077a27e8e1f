// A sample as the transformer reads it: the subtokens of its leaves, in source order.
import type { DecodedSample, StoredNode } from "../../dataset/storage.js";
import type { Selection } from "../architecture.js";
import { subtokensOf } from "../words/bags.js";
import { wordsOfTokens, type Reading } from "../words/text.js";

export interface LeafWord {
  readonly word: string;
  /** Among the subtokens of its token. */
  readonly place: number;
  /** Of its leaf and then of that one's ancestors, as far as there are any. Plain tokens have none. */
  readonly types: readonly string[];
}

interface Options extends Reading {
  readonly maxInputWords: number;
  readonly maxSubtokens: number;
  readonly ancestors: number;
}

/** The places are of nodes in a tree, and otherwise of words. */
export function selectLeafWords(sample: DecodedSample, options: Options): Selection<LeafWord> {
  if (sample.ast) return ofTree(sample.ast, options);
  const items = wordsOfTokens(sample, options)
    .flatMap((words) => words.map((word, place) => ({ word, place, types: [] })))
    .slice(0, options.maxInputWords);
  return items.length > 0
    ? { items, places: [...items.keys()] }
    : { items: [{ word: "", place: 0, types: [] }], places: [-1] };
}

function ofTree(ast: readonly StoredNode[], { maxInputWords, maxSubtokens, ancestors }: Options): Selection<LeafWord> {
  const [items, places]: [LeafWord[], number[]] = [[], []];
  const parents = new Int32Array(ast.length).fill(-1);
  for (let node = 0; node < ast.length && items.length < maxInputWords; node++) {
    const { token, children } = ast[node];
    for (const child of children) parents[child] = node;
    if (children.length > 0) continue;
    const types: string[] = [];
    for (let above = node; above >= 0 && types.length <= ancestors; above = parents[above])
      types.push(ast[above].typeLabel);
    for (const [place, word] of subtokensOf(token, Math.min(maxSubtokens, maxInputWords - items.length)).entries()) {
      items.push({ word, place, types });
      places.push(node);
    }
  }
  return { items, places };
}
