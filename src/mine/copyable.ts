// Whether a sample's label can be read off its tokens, as `size` can off `inner.size()` and `get|name` off `get(name)`.
import type { Sample } from "../dataset/sample.js";
import { firstEndingAfter } from "../parsers/mentions/spans.js";
import { splitSubtokens } from "../tree/normalization.js";
import { MASK_TOKEN, NO_TOKEN } from "../tree/tree.js";

export function holdsWords(given: readonly string[], wanted: readonly string[]): boolean {
  return wanted.length > 0 && ` ${given.join(" ")} `.includes(` ${wanted.join(" ")} `);
}

/** `words` are the label's subtokens. They must stand in a row, within one token or across several. */
export function isCopyable(sample: Sample, words: readonly string[]): boolean {
  const { tree } = sample;
  const [from, to] = stretchWith(sample, words);
  if (from > to) return false;
  const given: string[] = [];
  for (let node = 0; node < tree.nodeCount; node++) {
    if (tree.end[node] < from || tree.start[node] > to || tree.token[node] === NO_TOKEN) continue;
    // A mask parts the words around it, and is not the words `method` and `name`.
    for (const [at, part] of (tree.tokenOf(node) ?? "").split(MASK_TOKEN).entries()) {
      if (at > 0) given.push(MASK_TOKEN);
      for (const word of splitSubtokens(part)) given.push(word);
    }
  }
  return holdsWords(given, words);
}

/** Splitting every token would slow mining, so a search of the text first finds where the words could be. */
function stretchWith({ tree: { text, start, end }, masked }: Sample, words: readonly string[]): [number, number] {
  const code = text.slice(start[0], end[0]).toLowerCase();
  // A foreign parser may give no ranges, and a few letters grow in lower case.
  if (code === "" || code.length !== end[0] - start[0]) return [0, text.length];
  let [from, to] = [Infinity, 0];
  for (let at = code.indexOf(words[0]); at >= 0; at = code.indexOf(words[0], at + 1)) {
    const after = endOfWords(code, at, words);
    if (after < 0 || (masked.at(firstEndingAfter(masked, start[0] + at))?.start ?? Infinity) <= start[0] + at) continue;
    from = Math.min(from, start[0] + at);
    to = start[0] + after;
  }
  return [from, to];
}

const BETWEEN_WORDS = /(?:\\[nrt]|[^a-z0-9\u0080-\uffff])*/y;

function endOfWords(code: string, from: number, words: readonly string[]): number {
  let at = from + words[0].length;
  for (let word = 1; word < words.length; word++) {
    if (!code.startsWith(words[word], at)) {
      BETWEEN_WORDS.lastIndex = at;
      BETWEEN_WORDS.test(code);
      at = BETWEEN_WORDS.lastIndex;
      if (!code.startsWith(words[word], at)) return -1;
    }
    at += words[word].length;
  }
  return at;
}
