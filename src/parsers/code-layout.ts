import { countBelow } from "../core/int-arrays.js";
import type { Tree } from "../tree/tree.js";
import type { HeadRules, Surroundings } from "./function-heads.js";
import type { Span } from "./mentions/spans.js";
import type { Syntax } from "./syntax.js";
import { ERROR_TYPE } from "./tree-sitter/grammar.js";

const TAB_STOP = 8;
export const LONGEST_LINE = 200;
const NOT_SPACE = /\S/g;

/** Whether the text of a leaf, or that beside a node, may be code between two quotes that do not belong together. */
type IsBroken = (from: number, to: number, node: number) => boolean;

/** The lines of a file's code and their indentation. A comment counts as spaces, and a literal lies on one line. */
export class CodeLayout {
  /** As long as the text. */
  readonly code: string;
  /** The lines for a preprocessor, which `code` has as spaces. */
  readonly directives: readonly Span[];
  /** For each line that has code: the offset of that code, and the columns before the line's first character. */
  readonly starts: number[] = [];
  readonly indentations: number[] = [];
  /** For each line: the nearest one above it that is indented less, or -1. */
  readonly headings: number[] = [];

  constructor(tree: Tree, syntax: Syntax, rules: HeadRules | undefined, isBroken: IsBroken) {
    const code = codeOf(tree, syntax, rules, isBroken);
    this.code = rules?.directives ? code.replace(rules.directives, (lines) => " ".repeat(lines.length)) : code;
    const directives = rules?.directives ? [...code.matchAll(rules.directives)] : [];
    this.directives = directives.map(({ index, 0: { length } }) => ({ start: index, end: index + length }));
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

  /** The start of the line that a line is indented under, or of the head above a brace on a line of its own. */
  headingOf(line: number): string {
    const heading = this.headings[line];
    if (heading < 0) return "";
    let first = heading > 0 && this.codeOn(heading) === "{" ? heading - 1 : heading;
    while (this.indentations[first] > this.indentations[heading] && this.headings[first] >= 0)
      first = this.headings[first];
    return this.codeOn(first);
  }

  around({ start, end }: Span): Surroundings {
    const line = this.lineAt(start);
    const before = this.code.slice(Math.max(this.starts[line], start - LONGEST_LINE), start);
    return { heading: this.headingOf(line), before, after: this.code.slice(end, end + LONGEST_LINE).split("\n", 1)[0] };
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

/**
 * Whether the lines from one offset to another step out of the block that they start in, as code does. A literal that
 * leaves its block goes straight to the margin.
 */
export function leavesItsBlock(text: string, from: number, to: number): boolean {
  const own = indentationAt(text, text.lastIndexOf("\n", from - 1) + 1);
  const lines = text.slice(from, to).matchAll(/\n[ \t]*\S/g);
  const indentations = Array.from(lines, ({ index }) => indentationAt(text, from + index + 1));
  return indentations[0] > 0 && indentations.some((indentation) => indentation < own);
}

/** Needs no list of literals: one that could pass for a function's head is a leaf with a space or a bracket in it. */
function codeOf(tree: Tree, syntax: Syntax, rules: HeadRules | undefined, isBroken: IsBroken): string {
  const { text, parent, size, start, end, nodeCount } = tree;
  const isError = (node: number): boolean => tree.typeOf(node) === ERROR_TYPE;
  const holdsFunction = (node: number): boolean =>
    tree.type.subarray(node, node + size[node]).some((type) => syntax.functions[type] !== undefined);
  // One that is code after all is read leaf by leaf, since its comments and literals are still no code.
  const isOpaque = (node: number): boolean =>
    rules?.opaque?.includes(tree.typeOf(node)) === true &&
    !holdsFunction(node) &&
    !isBroken(start[node], end[node], node);
  let code = "";
  const add = (to: number, node: number, isKnownCode = false): void => {
    const part = text.slice(code.length, to);
    const inner = part.trim();
    const from = code.length + part.length - part.trimStart().length;
    const isDirective = rules?.directives !== undefined && /^#[ \t]*\w+$/.test(inner);
    const isCode = isKnownCode || isDirective || !/[\s(){}]/.test(inner) || isBroken(code.length, to, node);
    code += isCode
      ? part
      : text.slice(code.length, from) + '"'.repeat(inner.length) + text.slice(from + inner.length, to);
  };
  let previous = 0;
  /** A node may have text that is in no leaf: a literal with leaves for its escapes alone, or an error. */
  const closeUpTo = (above: number): void => {
    for (; previous > 0 && parent[previous] > above; previous = parent[previous]) {
      if (end[parent[previous]] > code.length) add(end[parent[previous]], previous, isError(parent[previous]));
    }
  };
  for (let node = 1; node < nodeCount; node++) {
    if (start[node] < code.length) continue;
    closeUpTo(parent[node]);
    previous = node;
    add(start[node], node, isError(parent[node]));
    if (syntax.isComment(tree, node)) code += tree.textOf(node).replace(/[^\n]/g, " ");
    else if (size[node] === 1 || isOpaque(node)) {
      add(end[node], node, syntax.isPunctuation(tree, node) || isError(node));
    }
  }
  closeUpTo(0);
  add(text.length, 0, isError(0));
  return code;
}
