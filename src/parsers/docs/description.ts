import { ANY_COMMENT, type DocConvention } from "./convention.js";
import { PARAGRAPH_BREAK, restore, type MarkupFilter } from "./markup/filters.js";
import { describingLines } from "./markup/sections.js";

export interface Description {
  /** It ends with its paragraph at the latest. */
  readonly firstSentence: string;
  /** Every paragraph, on one line. */
  readonly whole: string;
}

/** What a doc's text says of the function called `name`, as plain prose. Null if it has only tags, examples or symbols. */
export function descriptionIn(text: string, name: string, { markup }: DocConvention = ANY_COMMENT): Description | null {
  const lines = describingLines(applyFilters(withoutTitle(text, name), markup.code), markup);
  const paragraphs = applyFilters(lines.join("\n"), markup.inline)
    .split(PARAGRAPH_BREAK)
    .map((paragraph) => paragraph.replace(/[\s\p{Cc}]+/gu, " ").trim())
    .filter((paragraph) => /[\p{L}\p{N}]/u.test(paragraph));
  if (paragraphs.length === 0) return null;
  return { firstSentence: restore(firstSentence(paragraphs[0])), whole: restore(paragraphs.join(" ")) };
}

/** Whether the text only refers to another function's documentation, as `{@inheritDoc}` does. */
export function isInherited(text: string): boolean {
  return /[@<\\](?:inheritdoc|copydoc)\b|^\(see [\w:#.?!]+\)$/i.test(text);
}

function applyFilters(text: string, filters: readonly MarkupFilter[]): string {
  return filters.reduce((filtered, step) => step(filtered), text);
}

const QUALIFIER = /^(?:\w+(?:::|\.))*/;
// What follows the name in a title: a signature or nothing, or else a dash or colon and then the description.
const AFTER_NAME = /^(?:\(.*\):?(?:\n|$)|\([^)\n]*\) -+> .*|:?(?:$|\n(?=\n|\s*[\p{Lu}@]))|(?:\(\))?(?: -+|:) )/u;

/** Some authors start with the function's name, which describes nothing. */
function withoutTitle(text: string, name: string): string {
  const unqualified = text.replace(QUALIFIER, "");
  const afterName = unqualified.startsWith(name) && AFTER_NAME.exec(unqualified.slice(name.length));
  return afterName ? unqualified.slice(name.length + afterName[0].length) : text;
}

const POSSIBLE_END = /(?<=[^\s.!?])[.!?]+["')\]”’]*(?= )|[。！？]/g;
const ABBREVIATION =
  /(?:^|[^\p{L}\d.])(?:(?:\p{L}\.)+\p{L}|eg|ie|vs|cf|viz|resp|approx|incl|esp|fig|eq|mr|mrs|dr|et al)$/iu;
const LONGEST_ABBREVIATION = 12;

/** The paragraph's white space must be single spaces. */
function firstSentence(paragraph: string): string {
  for (const { 0: marks, index } of paragraph.matchAll(POSSIBLE_END)) {
    const end = index + marks.length;
    const before = paragraph.slice(Math.max(0, index - LONGEST_ABBREVIATION), index);
    if (marks.startsWith(".") && ABBREVIATION.test(before)) continue;
    // These also occur inside sentences, as in "if empty? is true", so the next word decides.
    const isDoubtful = marks !== "." || /\b(?:etc|no|max|min)$/i.test(before);
    if (isDoubtful && /^ [\p{Ll}\d(]/u.test(paragraph.slice(end, end + 2))) continue;
    return paragraph.slice(0, end);
  }
  return paragraph;
}
