// Writes edits in the style of the code around them. No other file knows about spacing.
import type { Code } from "./code.js";
import { spanOf, type Fragment, type TextEdit, type TextSpan } from "./edits.js";

const LINE_END = /[\r\n]/;
const NEW_TOKEN = /"[^"]*"|[\p{L}\p{N}_$]+|[=!|&]=|\|\||\S/gu;
const WORD_SIGN = /[\p{L}\p{N}_$]/u;

export function applyEdits(code: Code, given: readonly TextEdit[]): string {
  const { text } = code;
  const edits = given.toSorted((one, other) => one.from - other.from || other.to - one.to);
  const written: string[] = [];
  const textOf = ({ from, to }: TextSpan, firstEdit: number): string => {
    const parts: string[] = [];
    for (let at = firstEdit; at < edits.length && edits[at].from < to; at++) {
      if (edits[at].from < from || edits[at].to > to) continue;
      parts.push(text.slice(from, edits[at].from), written[at]);
      from = edits[at].to;
    }
    return joined([...parts, text.slice(from, to)]);
  };
  const style = styleOf(code);
  const comments = code.tree.root
    .subtree()
    .flatMap((node) => (code.syntax.isComment(code.tree, node.index) ? spanOf(node) : []));
  // Inner edits come later in the order.
  for (let at = edits.length - 1; at >= 0; at--) {
    const edit = edits[at];
    const fragments = [...lostComments(edit, comments), ...edit.fragments];
    written[at] = write({ ...edit, fragments }, text, style, (span) => textOf(span, at + 1));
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

/** The comments in the text that an edit drops. They are written before it. */
function lostComments(edit: TextEdit, comments: readonly TextSpan[]): Fragment[] {
  const isIn = (outer: Fragment, { from, to }: TextSpan): boolean =>
    typeof outer !== "string" && outer.from <= from && to <= outer.to;
  return comments
    .filter((comment) => isIn(edit, comment) && !edit.fragments.some((fragment) => isIn(fragment, comment)))
    .flatMap((comment) => [comment, "\n"]);
}

interface CodeStyle {
  /** A space stands between every two tokens. */
  readonly isTokenized: boolean;
  /** Undefined for code on one line. */
  readonly lineEnd?: string;
  readonly level: string;
}

function styleOf(code: Code): CodeStyle {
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

function write(edit: TextEdit, text: string, style: CodeStyle, textOf: (span: TextSpan) => string): string {
  const { isTokenized, lineEnd, level } = style;
  const base = lineEnd ? indentationAt(text, edit.from) : "";
  let indentation = base;
  const parts = edit.fragments.map((fragment) => {
    if (typeof fragment === "string") {
      const own = isTokenized
        ? fragment.replace(/[^\n\t]+/g, (line) => line.match(NEW_TOKEN)?.join(" ") ?? "")
        : fragment;
      return own.replace(/\n(\t*)/g, (_, tabs: string) =>
        lineEnd ? lineEnd + (indentation = base + level.repeat(tabs.length)) : " ",
      );
    }
    const moved = textOf(fragment);
    // Indentation is part of a text block's value.
    if (!LINE_END.test(moved) || moved.includes('"""')) return moved;
    // A comment after a brace is on the line above the level that it belongs to.
    const isAfterBrace = text.startsWith("//", fragment.from) && text.slice(0, fragment.from).trimEnd().endsWith("{");
    const old = isAfterBrace ? (/[\r\n]([ \t]*)\S/.exec(moved)?.[1] ?? "") : indentationAt(text, fragment.from);
    return moved.replace(new RegExp(`([\r\n])${old}(?=[^\r\n])`, "g"), `$1${indentation}`);
  });
  if (!isTokenized) return joined(parts);
  return parts.reduce((all, own) => (/\S/.test(all.slice(-1)) && /^\S/.test(own) ? `${all} ${own}` : all + own), "");
}
