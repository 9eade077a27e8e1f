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

// A comment with one of these is about a file or a group of functions.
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
  const leading = leadingComments(info, syntax, convention);
  const marked = pickMarked(leading, convention);
  const run = marked.length > 0 || !convention.acceptsPlain ? marked : pickPlain(leading, convention);
  if (run.length === 0) return null;

  const inOrder = run.toReversed();
  const lines = inOrder.flatMap(({ source, literal }) => (literal ? literalLines(literal) : commentLines(source)));
  if (isHeader(run, lines)) return null;
  if (marked.length === 0) {
    if (isCode(lines) || (leading[0].isSetOff && !convention.mayBeSetOff?.test(lines.join("\n")))) return null;
  }
  return { nodes: inOrder.map(({ node }) => node), text: dedent(lines) };
}

function pickMarked(leading: readonly LeadingComment[], { marked, joinsAll }: DocConvention): LeadingComment[] {
  const isMarked = ({ literal, source, follows, endsLine }: LeadingComment): boolean =>
    literal !== undefined ||
    // With `<`, Doxygen's comments are about what stands before them.
    (marked?.test(source) === true && !/^...<\s/.test(source) && !(follows === "code" && endsLine));
  if (joinsAll) return leading.filter(isMarked);
  // Another comment and then a blank line mostly mean that the documented function was commented out.
  const nearest = leading.findIndex((comment) => isMarked(comment) || comment.isSetOff);
  if (nearest < 0 || !isMarked(leading[nearest])) return [];
  if (isBlockComment(leading[nearest].source)) return [leading[nearest]];
  return runOf(leading.slice(nearest), (comment) => isMarked(comment) && !isBlockComment(comment.source));
}

function pickPlain(leading: readonly LeadingComment[], { directive }: DocConvention): LeadingComment[] {
  const hasOwnLine = ({ follows }: LeadingComment): boolean => follows === "line break" || follows === "nothing";
  // A comment on the function's own line is mostly a keyword that was commented out.
  const touching = runOf(leading, hasOwnLine).filter((comment) => comment.endsLine && !directive?.test(comment.source));
  const spansLines = touching.findIndex(({ source }) => source.includes("\n"));
  return spansLines < 0 ? touching : touching.slice(0, Math.max(spansLines, 1));
}

/** The nearest comments that pass `belongs`, up to the first blank line. */
function runOf(leading: readonly LeadingComment[], belongs: (comment: LeadingComment) => boolean): LeadingComment[] {
  const end = leading.findIndex((comment, at) => !belongs(comment) || (at > 0 && comment.isSetOff));
  return leading.slice(0, end < 0 ? leading.length : end);
}

function isHeader(run: readonly LeadingComment[], lines: readonly string[]): boolean {
  const has = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line.trimStart()));
  if (has(LICENCE) || has(OVERVIEW)) return true;
  return run[0].isSetOff && (run[run.length - 1].follows === "nothing" || has(LIKELY_OVERVIEW));
}

function isCode(lines: readonly string[]): boolean {
  return lines.every((line) => /(?:^|[;{}])$/.test(line.trimEnd()));
}
