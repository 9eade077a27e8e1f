// Whether a label can be read off a sample, as `size` can off `inner.size()`, and `get|name` off `get(name)`.
// Splitting every token would slow mining, so the words are searched for in the text that the tokens come from.
import type { Sample } from "../dataset/sample.js";

/** `words` are the label's subtokens. They must stand in a row, within one token or across several. */
export function isCopyable({ tree, masked, hidden }: Sample, words: readonly string[]): boolean {
  const offset = tree.start[0];
  // A foreign parser may give no ranges, and then the sample is a whole file.
  const code = offset < tree.end[0] ? tree.textOf(0) : tree.text;
  const lower = lowerCase(code);
  let comments: ReturnType<Sample["hidden"]> | undefined;
  let mask = 0;
  let comment = 0;
  for (let at = lower.indexOf(words[0]); at >= 0; at = lower.indexOf(words[0], at + 1)) {
    const start = offset + at;
    while (mask < masked.length && masked[mask].end <= start) mask++;
    if ((mask < masked.length && masked[mask].start <= start) || !standInRow(words, code, lower, at)) continue;
    comments ??= hidden();
    while (comment < comments.length && comments[comment][1] <= start) comment++;
    if (comment === comments.length || start < comments[comment][0]) return true;
  }
  return false;
}

/** It keeps every offset: `İ` is the one letter that is longer in lower case. */
function lowerCase(text: string): string {
  const lower = text.toLowerCase();
  return lower.length === text.length ? lower : text.replaceAll("İ", "I").toLowerCase();
}

/** Whether a text's subtokens hold `words` in a row. */
export function holdsWords(text: string, words: readonly string[]): boolean {
  const lower = lowerCase(text);
  for (let at = words.length > 0 ? lower.indexOf(words[0]) : -1; at >= 0; at = lower.indexOf(words[0], at + 1)) {
    if (standInRow(words, text, lower, at)) return true;
  }
  return false;
}

function standInRow(words: readonly string[], code: string, lower: string, from: number): boolean {
  let at = from + words[0].length;
  for (let word = 1; word < words.length; word++) {
    while (at < code.length && kindAt(code, at) === SIGN) at++;
    if (!lower.startsWith(words[word], at) || !isSubtoken(code, at, at + words[word].length)) return false;
    at += words[word].length;
  }
  return isSubtoken(code, from, from + words[0].length);
}

function isSubtoken(code: string, start: number, end: number): boolean {
  for (let at = start; at <= end; at++) if (isBoundary(code, at) !== (at === start || at === end)) return false;
  return true;
}

const SIGN = 0;
const DIGIT = 1;
const LOWER = 2;
const UPPER = 3;

function kindAt(code: string, at: number): number {
  if (at < 0 || at >= code.length) return SIGN;
  const unit = code.charCodeAt(at);
  if (unit >= 97 && unit <= 122) return at > 0 && code[at - 1] === "\\" && "nrt".includes(code[at]) ? SIGN : LOWER;
  if (unit >= 65 && unit <= 90) return UPPER;
  if (unit >= 48 && unit <= 57) return DIGIT;
  if (unit < 128 || !/[\p{L}\p{M}]/u.test(code[at])) return SIGN;
  return /\p{Lu}/u.test(code[at]) ? UPPER : LOWER;
}

/** Whether `splitSubtokens` would part the text here. */
function isBoundary(code: string, at: number): boolean {
  const before = kindAt(code, at - 1);
  const after = kindAt(code, at);
  if (before === UPPER && after === UPPER) return kindAt(code, at + 1) === LOWER;
  return before === SIGN || (before !== after && !(before === UPPER && after === LOWER));
}
