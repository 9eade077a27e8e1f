// An edit puts new text and stretches of the old in a stretch's place. Edits nest: one inside a stretch that another
// moves goes with it.
import type { TreeNode } from "../tree/tree.js";
import type { Code } from "./code.js";

export interface Stretch {
  readonly from: number;
  readonly to: number;
}

/** New text is written as usual, with a line break where one belongs and a tab for each level below the edit's line. */
export type Piece = string | Stretch;

export interface Edit extends Stretch {
  readonly pieces: readonly Piece[];
}

export function stretchOf(first: TreeNode, last = first): Stretch {
  return { from: first.tree.start[first.index], to: last.tree.end[last.index] };
}

export function replace(node: TreeNode, ...pieces: Piece[]): Edit {
  return { ...stretchOf(node), pieces };
}

export function indented(pieces: readonly Piece[]): Piece[] {
  return pieces.map((piece) => (typeof piece === "string" ? piece.replaceAll("\n", "\n\t") : piece));
}

/** In braces. Each piece's own line breaks must be in it. */
export function block(pieces: readonly Piece[]): Piece[] {
  return ["{", ...indented(pieces), "\n}"];
}

const LINE_END = /[\r\n]/;
const NEW_TOKEN = /"[^"]*"|[\p{L}\p{N}_$]+|[=!|&]=|\|\||\S/gu;
const WORD_SIGN = /[\p{L}\p{N}_$]/u;

export function applyEdits(code: Code, given: readonly Edit[]): string {
  const { text } = code;
  const edits = given.toSorted((one, other) => one.from - other.from || other.to - one.to);
  const written: string[] = [];
  const textOf = ({ from, to }: Stretch, firstEdit: number): string => {
    const parts: string[] = [];
    for (let at = firstEdit; at < edits.length && edits[at].from < to; at++) {
      if (edits[at].from < from || edits[at].to > to) continue;
      parts.push(text.slice(from, edits[at].from), written[at]);
      from = edits[at].to;
    }
    return joined([...parts, text.slice(from, to)]);
  };
  const layout = layoutOf(code);
  const comments = code.nodes("line_comment", "block_comment").map((comment) => stretchOf(comment));
  // Inner edits come later in the order.
  for (let at = edits.length - 1; at >= 0; at--) {
    const edit = edits[at];
    const pieces = [...lostComments(edit, comments), ...edit.pieces];
    written[at] = write({ ...edit, pieces }, text, layout, (stretch) => textOf(stretch, at + 1));
  }
  return textOf({ from: 0, to: text.length }, 0);
}

/** Two words must not run together, as when `return(a)` loses its bracket. */
function joined(parts: readonly string[]): string {
  let last = "";
  const apart = parts.map((own) => {
    const gap = WORD_SIGN.test(last) && WORD_SIGN.test(own.charAt(0)) ? " " : "";
    last = own.at(-1) ?? last;
    return gap + own;
  });
  return apart.join("");
}

/** Those in what an edit drops go before it. */
function lostComments(edit: Edit, comments: readonly Stretch[]): Piece[] {
  const isIn = (outer: Piece, { from, to }: Stretch): boolean =>
    typeof outer !== "string" && outer.from <= from && to <= outer.to;
  return comments
    .filter((comment) => isIn(edit, comment) && !edit.pieces.some((piece) => isIn(piece, comment)))
    .flatMap((comment) => [comment, "\n"]);
}

interface Layout {
  /** A space stands between every two tokens. */
  readonly isTokenized: boolean;
  /** Undefined for code on one line. */
  readonly lineEnd?: string;
  readonly level: string;
}

function layoutOf(code: Code): Layout {
  const { text, tree } = code;
  const signs = code.nodes(";", ",", "(");
  const spaced = signs.filter(({ index }) => text[tree.start[index] - 1] === " ");
  const [, outer = "", inner = "    "] = /^([ \t]*)\S.*\{\s*?[\r\n]\1([ \t]+)\S/m.exec(text) ?? [];
  return {
    isTokenized: spaced.length > 0.9 * signs.length,
    lineEnd: /\r\n?|\n/.exec(text.trim())?.[0],
    level: outer.includes("\t") ? "\t" : inner,
  };
}

function indentationAt(text: string, offset: number): string {
  let start = offset;
  while (start > 0 && !LINE_END.test(text[start - 1])) start--;
  return /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? "";
}

function write(edit: Edit, text: string, layout: Layout, textOf: (stretch: Stretch) => string): string {
  const { isTokenized, lineEnd, level } = layout;
  const base = lineEnd ? indentationAt(text, edit.from) : "";
  let indentation = base;
  const parts = edit.pieces.map((piece) => {
    if (typeof piece === "string") {
      const own = isTokenized ? piece.replace(/[^\n\t]+/g, (line) => line.match(NEW_TOKEN)?.join(" ") ?? "") : piece;
      return own.replace(/\n(\t*)/g, (_, tabs: string) =>
        lineEnd ? lineEnd + (indentation = base + level.repeat(tabs.length)) : " ",
      );
    }
    const moved = textOf(piece);
    // Indentation is part of a text block's value.
    if (!LINE_END.test(moved) || moved.includes('"""')) return moved;
    // A comment after a brace is on the line above the level that it belongs to.
    const isAfterBrace = text.startsWith("//", piece.from) && text.slice(0, piece.from).trimEnd().endsWith("{");
    const old = isAfterBrace ? (/[\r\n]([ \t]*)\S/.exec(moved)?.[1] ?? "") : indentationAt(text, piece.from);
    return moved.replace(new RegExp(`([\r\n])${old}(?=[^\r\n])`, "g"), `$1${indentation}`);
  });
  if (!isTokenized) return joined(parts);
  return parts.reduce((all, own) => (/\S/.test(all.slice(-1)) && /^\S/.test(own) ? `${all} ${own}` : all + own), "");
}
