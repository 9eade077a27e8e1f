// The reference programs use Python's `split`. Unlike `\s`, it takes U+001C to U+001F and U+0085, and not U+FEFF.
// eslint-disable-next-line no-control-regex
const WORD = /[^\p{White_Space}\x1c-\x1f]+/gu;

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}
