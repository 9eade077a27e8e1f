// Writes edits in the style of the code around them. No other file knows about spacing.
import { firstWhere } from "../core/first-where.js";
import type { Code } from "./code.js";
import { spanOf, type TextEdit, type TextSpan } from "./edits.js";
import { memoized } from "../core/memo.js";

const NEW_TOKEN = /"[^"]*"|[\p{L}\p{N}_$]+|[=!|&]=|\|\||\S/gu;
const WORD_SIGN = /[\p{L}\p{N}_$]/u;

/** In text that has been moved, a line that began with `old` now begins with `now`. */
interface Shift {
  readonly old: string;
  readonly now: string;
  /** For the other lines. */
  readonly outer: Shift | undefined;
}

/** Writes some text. It yields each part that is nested in it, to be written before it goes on. */
type Writing = Generator<Writing, void, void>;

export function applyEdits(code: Code, edits: readonly TextEdit[]): string {
  return new EditWriter(code, edits).write();
}

/** Writes each character once, from left to right, however deeply the edits nest. */
class EditWriter {
  private readonly text: string;
  /** Inner edits come later. */
  private readonly edits: readonly TextEdit[];
  private readonly style: CodeStyle;
  private readonly comments: readonly TextSpan[];
  private readonly lineStarts: readonly number[];
  private readonly textBlockQuotes: readonly number[];
  private readonly parts: string[] = [];
  private needsSpace = false;

  constructor(code: Code, edits: readonly TextEdit[]) {
    const { text, tree, syntax } = code;
    this.text = text;
    this.edits = edits.toSorted((one, other) => one.from - other.from || other.to - one.to);
    this.style = styleOf(code);
    this.comments = tree.root.subtree().flatMap((node) => (syntax.isComment(tree, node.index) ? spanOf(node) : []));
    this.lineStarts = [0, ...Array.from(text.matchAll(/[\r\n]/g), ({ index }) => index + 1)];
    this.textBlockQuotes = Array.from(text.matchAll(/"""/g), ({ index }) => index);
  }

  write(): string {
    const open = [this.span({ from: 0, to: this.text.length }, 0, undefined)];
    while (open.length > 0) {
      const { done, value } = open[open.length - 1].next();
      if (done) open.pop();
      else open.push(value);
    }
    return this.parts.join("");
  }

  /** Old text, with the edits from `firstEdit` on that lie in it. */
  private *span({ from, to }: TextSpan, firstEdit: number, shift: Shift | undefined): Writing {
    const { edits } = this;
    const nextEdit = (least: number): number =>
      Math.max(
        least,
        firstWhere(edits, (edit) => edit.from >= from),
      );
    for (let at = nextEdit(firstEdit); at < edits.length && edits[at].from < to; at = nextEdit(at + 1)) {
      if (edits[at].to > to) continue;
      this.copy(from, edits[at].from, shift);
      yield this.edit(at, shift);
      from = edits[at].to;
    }
    this.copy(from, to, shift);
  }

  private *edit(at: number, shift: Shift | undefined): Writing {
    const edit = this.edits[at];
    const { isTokenized, lineEnd, level } = this.style;
    const base = shifted(this.indentationAt(edit.from), shift);
    const partsBefore = this.parts.length;
    let indentation = base;
    for (const fragment of [...this.lostComments(edit).flatMap((comment) => [comment, "\n"]), ...edit.fragments]) {
      this.needsSpace ||= isTokenized && this.parts.length > partsBefore;
      if (typeof fragment !== "string") {
        yield this.span(fragment, at + 1, this.shiftOf(fragment, indentation, shift));
        continue;
      }
      const own = isTokenized
        ? fragment.replace(/[^\n\t]+/g, (line) => line.match(NEW_TOKEN)?.join(" ") ?? "")
        : fragment;
      this.add(
        own.replace(/\n(\t*)/g, (_, tabs: string) =>
          lineEnd ? lineEnd + (indentation = base + level.repeat(tabs.length)) : " ",
        ),
        this.parts.length === partsBefore && this.isInWord(edit.from),
      );
    }
    if (this.parts.length > partsBefore) this.needsSpace = false;
  }

  private shiftOf({ from, to }: TextSpan, now: string, outer: Shift | undefined): Shift | undefined {
    const { text, textBlockQuotes } = this;
    // Indentation is part of a text block's value.
    if (textBlockQuotes[firstWhere(textBlockQuotes, (quote) => quote >= from)] < to) return outer;
    // A comment after a brace is on the line above the level that it belongs to.
    const isAfterBrace = text.startsWith("//", from) && text.slice(0, from).trimEnd().endsWith("{");
    const below = isAfterBrace ? /[\r\n]([ \t]*)\S/.exec(text.slice(from, to))?.[1] : undefined;
    return { old: below ?? this.indentationAt(from), now, outer };
  }

  /** The comments in the text that an edit drops. They are written before it. */
  private lostComments({ from, to, fragments }: TextEdit): TextSpan[] {
    const { comments } = this;
    const kept = fragments.filter((own) => typeof own !== "string").sort((one, other) => one.from - other.from);
    return [...kept, { from: to, to }].flatMap((span) => {
      const first = firstWhere(comments, (comment) => comment.from >= from);
      from = Math.max(from, span.to);
      return comments.slice(
        first,
        firstWhere(comments, (comment) => comment.to > Math.min(span.from, to)),
      );
    });
  }

  private readonly indentationOfLine = memoized((start: number) => /^[ \t]*/.exec(this.text.slice(start))?.[0] ?? "");

  private indentationAt(offset: number): string {
    const start = this.lineStarts[firstWhere(this.lineStarts, (own) => own > offset) - 1];
    return this.indentationOfLine(start).slice(0, offset - start);
  }

  private copy(from: number, to: number, shift: Shift | undefined): void {
    const old = this.text.slice(from, to);
    this.add(
      shift ? old.replace(/(?<=[\r\n])(?![\r\n])[ \t]*/g, (spaces) => shifted(spaces, shift)) : old,
      this.isInWord(from),
    );
  }

  /** As after the `$` of a PHP variable, where no space may come. */
  private isInWord(offset: number): boolean {
    return WORD_SIGN.test(this.text.charAt(offset - 1)) && WORD_SIGN.test(this.text.charAt(offset));
  }

  private add(own: string, isInWord: boolean): void {
    if (own === "") return;
    const last = this.parts.at(-1)?.at(-1) ?? "";
    // Two words must not run together, as when `return(a)` loses its bracket.
    const apart = this.needsSpace ? /\S/ : WORD_SIGN;
    this.parts.push(!isInWord && apart.test(last) && apart.test(own[0]) ? ` ${own}` : own);
    this.needsSpace = false;
  }
}

function shifted(indentation: string, shift: Shift | undefined): string {
  while (shift && !indentation.startsWith(shift.old)) shift = shift.outer;
  return shift ? shift.now + indentation.slice(shift.old.length) : indentation;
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
