import type { FunctionInfo } from "../splitter.js";
import type { Syntax } from "../syntax.js";
import { ANY_COMMENT, type DocConvention } from "./convention.js";
import { commentLines, dedent, isBlockComment, literalLines } from "./doc-text.js";
import { leadingComments, type LeadingComment } from "./leading-comments.js";

export interface Doc {
  /** Its nodes in the file's tree, in source order. */
  readonly nodes: readonly number[];
  /** Without comment markers, quotes or shared indentation, but with its markup. Lines end in `\n`. */
  readonly text: string;
}

// These speak of a file or a group of functions, wherever they stand.
const LICENCE =
  /^(?:copyright +(?:\(c\)|©|\d)|(?:\(c\)|©) *\d|SPDX-License|licensed (?:under|to) |all rights reserved)/i;
const OVERVIEW =
  /^[@\\](?:(?:file|fileoverview|overview|module|packageDocumentation|defgroup|addtogroup|typedef|callback)\b|[{}])/;
// These tags also occur in a function's own documentation.
const LIKELY_OVERVIEW = /^[@\\](?:license|copyright|package|name)\b/;

/** The documentation of a function, by the convention of its language. It is the same under every parser. */
export function readDoc(info: FunctionInfo, syntax: Syntax, convention: DocConvention = ANY_COMMENT): Doc | null {
  if (info.docNode) return { nodes: [info.docNode.index], text: dedent(literalLines(info.docNode.text)) };
  if (!convention.marked && !convention.acceptsPlain) return null;
  const notes = leadingComments(info, syntax, convention);
  const marked = pickMarked(notes, convention);
  const run = marked.length > 0 || !convention.acceptsPlain ? marked : pickPlain(notes, convention);
  if (run.length === 0) return null;

  const inOrder = run.toReversed();
  const lines = inOrder.flatMap(({ source, literal }) => (literal ? literalLines(literal) : commentLines(source)));
  if (isHeader(run, lines)) return null;
  if (marked.length === 0) {
    if (isCode(lines) || (notes[0].isSetOff && !convention.mayBeSetOff?.test(lines.join("\n")))) return null;
  }
  return { nodes: inOrder.map(({ node }) => node), text: dedent(lines) };
}

function pickMarked(notes: readonly LeadingComment[], { marked, joinsAll }: DocConvention): LeadingComment[] {
  const isMarked = (note: LeadingComment): boolean =>
    note.literal !== undefined ||
    // With `<`, Doxygen's comments are about what stands before them.
    (marked?.test(note.source) === true && !/^...<\s/.test(note.source) && !(note.follows === "code" && note.endsLine));
  if (joinsAll) return notes.filter(isMarked);
  // Another comment and then a blank line mostly mean that the documented function was commented out.
  const nearest = notes.findIndex((note) => isMarked(note) || note.isSetOff);
  if (nearest < 0 || !isMarked(notes[nearest])) return [];
  if (isBlockComment(notes[nearest].source)) return [notes[nearest]];
  return runOf(notes.slice(nearest), (note) => isMarked(note) && !isBlockComment(note.source));
}

function pickPlain(notes: readonly LeadingComment[], { directive }: DocConvention): LeadingComment[] {
  const hasOwnLine = ({ follows }: LeadingComment): boolean => follows === "line break" || follows === "nothing";
  // One on the function's own line is mostly a keyword that was commented out.
  const touching = runOf(notes, hasOwnLine).filter((note) => note.endsLine && !directive?.test(note.source));
  const spansLines = touching.findIndex(({ source }) => source.includes("\n"));
  return spansLines < 0 ? touching : touching.slice(0, Math.max(spansLines, 1));
}

/** The first notes that belong, up to a blank line between two. */
function runOf(notes: readonly LeadingComment[], belongs: (note: LeadingComment) => boolean): LeadingComment[] {
  const end = notes.findIndex((note, at) => !belongs(note) || (at > 0 && note.isSetOff));
  return notes.slice(0, end < 0 ? notes.length : end);
}

function isHeader(run: readonly LeadingComment[], lines: readonly string[]): boolean {
  const has = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line.trimStart()));
  if (has(LICENCE) || has(OVERVIEW)) return true;
  return run[0].isSetOff && (run[run.length - 1].follows === "nothing" || has(LIKELY_OVERVIEW));
}

function isCode(lines: readonly string[]): boolean {
  return lines.every((line) => /(?:^|[;{}])$/.test(line.trimEnd()));
}
