const POSSIBLE_END = /(?<=[^\s.!?])[.!?]+["')\]”’]*(?= )|[。！？]/g;
const ABBREVIATION =
  /(?:^|[^\p{L}\d.])(?:(?:\p{L}\.)+\p{L}|eg|ie|vs|cf|viz|resp|approx|incl|esp|fig|eq|mr|mrs|dr|et al)$/iu;
const LONGEST_ABBREVIATION = 12;

/** The paragraph's white space must be single spaces. */
export function firstSentence(paragraph: string): string {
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
