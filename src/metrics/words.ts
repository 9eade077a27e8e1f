import { NameTable } from "../core/name-table.js";

// The reference programs use Python's `split`. Unlike `\s`, it takes U+001C to U+001F and U+0085, and not U+FEFF.
// eslint-disable-next-line no-control-regex
const WORD = /[^\p{White_Space}\x1c-\x1f]+/gu;

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

export function isSpace(codePoint: number): boolean {
  if (codePoint < 0x85) return codePoint <= 0x20 && (codePoint >= 0x1c || (codePoint >= 0x09 && codePoint <= 0x0d));
  return /\p{White_Space}/u.test(String.fromCodePoint(codePoint));
}

/** The same word gets the same number in the prediction and in each reference. */
export function numberWords(
  predicted: readonly string[],
  expected: readonly (readonly string[])[],
): [number[], number[][]] {
  const numbers = new NameTable();
  const numbered = (words: readonly string[]): number[] => words.map((word) => numbers.intern(word));
  return [numbered(predicted), expected.map(numbered)];
}
