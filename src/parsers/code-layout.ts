import { countBelow } from "../core/int-arrays.js";
import type { Tree } from "../tree/tree.js";
import type { HeadRules } from "./function-heads.js";
import type { Syntax } from "./syntax.js";
import { ERROR_TYPE } from "./tree-sitter/grammar.js";

const TAB_STOP = 8;
const LONGEST_LINE = 200;
const NOT_SPACE = /\S/g;

/** Whether the text at or before a node may be code between two quotes that do not belong together. */
type IsBroken = (from: number, to: number, node: number) => boolean;

/** The lines of a file's code and their indentation. A comment counts as spaces, and a literal lies on one line. */
export class CodeLayout {
  /** As long as the text. */
  readonly code: string;
  /** For each line that has code: the offset of that code, and the columns before the line's first character. */
  readonly starts: number[] = [];
  readonly indentations: number[] = [];
  /** For each line: the nearest one above it that is indented less, or -1. */
  readonly headings: number[] = [];

  constructor(tree: Tree, syntax: Syntax, rules: HeadRules | undefined, isBroken: IsBroken) {
    const code = codeOf(tree, syntax, rules?.opaque ?? [], isBroken);
    this.code = rules?.directives ? code.replace(rules.directives, (lines) => " ".repeat(lines.length)) : code;
    for (let start = this.nextCode(0); start < code.length;) {
      const indentation = indentationAt(tree.text, tree.text.lastIndexOf("\n", start) + 1);
      let heading = this.starts.length - 1;
      while (heading >= 0 && this.indentations[heading] >= indentation) heading = this.headings[heading];
      this.headings.push(heading);
      this.starts.push(start);
      this.indentations.push(indentation);
      start = this.nextCode(code.indexOf("\n", start) + 1 || code.length);
    }
  }

  /** The offset of the first code from `offset` on, or the length of the text. */
  nextCode(offset: number): number {
    NOT_SPACE.lastIndex = offset;
    return NOT_SPACE.exec(this.code)?.index ?? this.code.length;
  }

  /** The offset just after the last code before `offset`, or 0. */
  previousCode(offset: number): number {
    let at = offset;
    while (at > 0 && this.code[at - 1] <= " ") at--;
    return at;
  }

  /** The first characters of a line's code. */
  codeOn(line: number): string {
    const start = this.starts[line];
    return this.code.slice(start, Math.min(this.starts.at(line + 1) ?? Infinity, start + LONGEST_LINE)).trimEnd();
  }

  /** The start of the line that a line is indented under. A brace on a line of its own is passed over. */
  headingOf(line: number): string {
    const heading = this.headings[line];
    if (heading < 0) return "";
    return this.codeOn(heading > 0 && this.codeOn(heading) === "{" ? heading - 1 : heading);
  }

  /** The last line that starts at `offset` or before. */
  lineAt(offset: number): number {
    return Math.max(countBelow(this.starts, offset + 1) - 1, 0);
  }
}

/** In columns. */
export function indentationAt(text: string, lineStart: number): number {
  for (let at = lineStart, indentation = 0; ; at++) {
    if (text[at] === " ") indentation++;
    else if (text[at] === "\t") indentation += TAB_STOP - (indentation % TAB_STOP);
    else if (text[at] === "\f") indentation = 0;
    else return indentation;
  }
}

/** Needs no list of literals: one that could pass for a function's head is a leaf with a space or a bracket in it. */
function codeOf(tree: Tree, syntax: Syntax, opaque: readonly string[], isBroken: IsBroken): string {
  const { text, size, start, end, nodeCount } = tree;
  let code = "";
  const add = (to: number, node: number, isKnownCode = false): void => {
    const part = text.slice(code.length, to);
    const inner = part.trim();
    const from = code.length + part.length - part.trimStart().length;
    const isCode = isKnownCode || !/[\s(){}]/.test(inner) || (part.includes("\n") && isBroken(code.length, to, node));
    code += isCode
      ? part
      : text.slice(code.length, from) + '"'.repeat(inner.length) + text.slice(from + inner.length, to);
  };
  for (let node = 1; node < nodeCount; node++) {
    if (start[node] < code.length) continue;
    // A literal with escapes may have leaves for those alone.
    add(start[node], node, tree.typeOf(tree.parent[node]) === ERROR_TYPE);
    if (syntax.isComment(tree, node)) code += tree.textOf(node).replace(/[^\n]/g, " ");
    else if (size[node] === 1 || opaque.includes(tree.typeOf(node))) {
      add(end[node], node, syntax.isPunctuation(tree, node) || tree.typeOf(node) === ERROR_TYPE);
    }
  }
  add(text.length, 0);
  return code;
}
