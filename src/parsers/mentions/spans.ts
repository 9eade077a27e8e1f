// Stretches of a text, and the search for them.
import { firstWhere } from "../../core/first-where.js";

export interface Span {
  readonly start: number;
  readonly end: number;
}

const WORD_CHARACTER = /[\p{L}\p{N}\p{M}_]/u;

function isWordCharacter(text: string, at: number): boolean {
  if (at < 0 || at >= text.length) return false;
  const code = text.charCodeAt(at);
  if (code >= 128) return WORD_CHARACTER.test(text[at]);
  return ((code | 32) >= 97 && (code | 32) <= 122) || (code >= 48 && code <= 57) || code === 95;
}

/** Where `word` stands whole in `text`, which starts at `offset` of its file. An escape such as `\n` ends a word. */
export function findWord(word: string, text: string, offset = 0): Span[] {
  const spans: Span[] = [];
  for (let at = word === "" ? -1 : text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    if (isWordCharacter(text, at + word.length)) continue;
    if (isWordCharacter(text, at - 1) && !(text[at - 2] === "\\" && "nrt".includes(text[at - 1]))) continue;
    spans.push({ start: offset + at, end: offset + at + word.length });
  }
  return spans;
}

export function spanOf({ index, 0: word }: RegExpExecArray): Span {
  return { start: index, end: index + word.length };
}

/** What a global pattern's first group captures. */
export function captured(pattern: RegExp | undefined, text: string): Span[] {
  const matches = pattern ? [...text.matchAll(new RegExp(pattern, `${pattern.flags}d`))] : [];
  return matches.flatMap(({ indices }) => (indices?.[1] ? { start: indices[1][0], end: indices[1][1] } : []));
}

/** Sorts spans. Of those that overlap, the first and longest stays. */
export function apart<Item extends Span>(spans: readonly Item[]): Item[] {
  const kept: Item[] = [];
  for (const span of spans.toSorted((one, other) => one.start - other.start || other.end - one.end)) {
    if (span.start >= (kept.at(-1)?.end ?? 0)) kept.push(span);
  }
  return kept;
}

/** Here and below, `spans` must be ascending and apart. */
export function firstEndingAfter(spans: readonly Span[], offset: number): number {
  return firstWhere(spans, ({ end }) => end > offset);
}

export function isWithin(spans: readonly Span[], { start, end }: Span): boolean {
  const around = spans.at(firstEndingAfter(spans, start));
  return around !== undefined && around.start <= start && end <= around.end;
}
