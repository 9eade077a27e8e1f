// The edits that turn a stretch of a file into a snippet: masks, cuts, and the loss of its indentation.
import { indentationAt } from "../../parsers/code-layout.js";
import { apart, isWithin, type Span } from "../../parsers/mentions/spans.js";
import { MASK_TOKEN } from "../../tree/tree.js";
import type { Sample, SampleLayout } from "../sample.js";
import type { TextEdit } from "./edited-text.js";

const INDENTATION = /[ \t\f]*/y;

/** Ascending and apart. Where two overlap, as a mask in a dropped comment does, the outer one stays. */
export function editsOf(sample: Sample, whole: Span): TextEdit[] {
  const { text } = sample.tree;
  const layout = sample.layout();
  const standIns = new Set(layout.standIns.map(({ start }) => start));
  const hidden = sample.hidden().flatMap(([start, end]) =>
    // Some parsers count the line end as part of a comment.
    standIns.has(start) ? [] : { start, end: text[end - 1] === "\n" ? end - 1 : end },
  );
  const edits = [
    ...cuts(text, whole, apart(hidden), layout.literals),
    ...layout.standIns,
    ...sample.masked.map(({ start, end }) => ({ start, end, replacement: MASK_TOKEN })),
    ...dedents(text, whole, layout),
  ];
  return apart(edits.filter(({ start, end }) => whole.start <= start && end <= whole.end));
}

/** A line with nothing else goes whole. Within a line, a cut leaves one space, so that no tokens are joined. */
function* cuts(text: string, whole: Span, hidden: readonly Span[], literals: readonly Span[]): Generator<TextEdit> {
  const isSpace = (at: number): boolean =>
    at >= whole.start &&
    at < whole.end &&
    (text[at] === " " || text[at] === "\t") &&
    !isWithin(literals, { start: at, end: at + 1 });
  for (let next = 0; next < hidden.length;) {
    const first = Math.max(hidden[next].start, whole.start);
    let [start, end] = [first, first];
    while (isSpace(start - 1)) start--;
    do {
      end = Math.min(Math.max(end, hidden[next++].end), whole.end);
      while (isSpace(end)) end++;
    } while (next < hidden.length && hidden[next].start <= end);

    const startsLine = start === whole.start || text[start - 1] === "\n";
    const endsLine = end === whole.end || text[end] === "\n";
    // After a backslash the line must stay, or the next one would be joined to the last.
    if (startsLine && endsLine && text[start - 2] !== "\\") end = Math.min(end + 1, whole.end);
    yield { start: startsLine && !endsLine ? first : start, end, replacement: startsLine || endsLine ? "" : " " };
  }
}

function* dedents(text: string, whole: Span, { indentation, literals }: SampleLayout): Generator<TextEdit> {
  const width = indentationAt(indentation, 0);
  if (width === 0) return;
  for (let start = whole.start; start < whole.end; start = text.indexOf("\n", start) + 1 || whole.end) {
    if ((start > 0 && text[start - 1] !== "\n") || isWithin(literals, { start, end: start + 1 })) continue;
    const left = indentationAt(text, start) - width;
    // C would join the words on either side of the backslash.
    if (left < 0 || (left === 0 && /\w\\\n$/.test(text.slice(Math.max(start - 3, 0), start)))) continue;
    INDENTATION.lastIndex = start;
    const [own] = INDENTATION.exec(text) as RegExpExecArray;
    // A line that mixes tabs and spaces otherwise than the first does keeps its column.
    yield own.startsWith(indentation) && !own.includes("\f", indentation.length)
      ? { start, end: start + indentation.length, replacement: "" }
      : { start, end: start + own.length, replacement: " ".repeat(left) };
  }
}
