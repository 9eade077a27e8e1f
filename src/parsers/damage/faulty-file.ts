import { countBelow } from "../../core/int-arrays.js";
import { NO_TOKEN, type Tree } from "../../tree/tree.js";
import { CodeLayout, leavesItsBlock } from "../code-layout.js";
import type { FunctionHead, HeadRules } from "../function-heads.js";
import { firstEndingAfter, type Span } from "../mentions/spans.js";
import type { ParseResult, SyntaxProblem } from "../parser.js";
import type { FunctionInfo } from "../splitter.js";
import type { Syntax } from "../syntax.js";
import { ERROR_TYPE } from "../tree-sitter/grammar.js";
import { Conditionals } from "./conditionals.js";

/** A token that the parser found no place for, a missing token, or an edge of an error node. */
interface Stray {
  readonly start: number;
  readonly end: number;
  readonly problem: SyntaxProblem;
  /** It is a token that the grammar accepted, though it is invalid. */
  readonly isPlaced?: boolean;
}

/** Where a function's node lies: its offsets, and its first and last lines in the layout. */
export interface Extent {
  readonly from: number;
  readonly to: number;
  readonly first: number;
  readonly last: number;
  /** Its body spans lines, the last of which is indented no more than its head. */
  readonly isClosed: boolean;
}

/** In characters. Code that stands between two quotes by mistake has an error this near to one of them. */
export const NEAR = 40;
export const LABEL = /^\w+:$/;

/** A file with syntax errors: where those are, and what its text shows. */
export class FaultyFile {
  readonly tree: Tree;
  readonly layout: CodeLayout;
  readonly conditionals: Conditionals;
  readonly readings: readonly string[];
  readonly heads: readonly FunctionHead[];
  readonly headStarts: readonly number[];
  private readonly strays: readonly Stray[];
  private readonly strayStarts: readonly number[];
  /** The offset of the last closing brace that closes nothing, or -1. */
  readonly lastStrayBrace: number;
  private readonly problemNodes: readonly number[];
  private readonly literals: readonly Span[];

  constructor(
    { tree, problems }: ParseResult,
    syntax: Syntax,
    readonly rules: HeadRules | undefined,
  ) {
    this.tree = tree;
    this.problemNodes = problems.map(({ node }) => node).sort((one, other) => one - other);
    this.strays = problems.flatMap((problem) => straysOf(problem, tree, syntax)).sort(byStart);
    this.strayStarts = this.strays.map(({ start }) => start);
    this.lastStrayBrace =
      this.strays.findLast(({ start, end }) => end > start && tree.text[start] === "}")?.start ?? -1;
    this.layout = new CodeLayout(tree, syntax, rules, (from, to, node) => this.isBrokenLiteral(from, to, node));
    this.conditionals = new Conditionals(this.layout, tree.text, rules?.branching);
    this.readings = this.conditionals.readings();
    this.literals = rules?.findLiterals?.(tree.text) ?? [];
    const heads = this.readings
      .flatMap((code) => [...(rules?.find(code) ?? [])])
      .filter((head) => !this.isInLiteral(head.start) && !rules?.isMisplaced?.(this.layout.around(head)))
      .sort(byStart);
    this.heads = heads.filter(({ start }, at) => at === 0 || start >= heads[at - 1].end);
    this.headStarts = this.heads.map(({ start }) => start);
  }

  /** Whether the text shows a literal there, whatever the grammar made of it. */
  isInLiteral(offset: number): boolean {
    return (this.literals.at(firstEndingAfter(this.literals, offset))?.start ?? Infinity) <= offset;
  }

  headOf({ nameNode: { index } }: FunctionInfo): FunctionHead | undefined {
    const head = this.heads[countBelow(this.headStarts, this.tree.end[index]) - 1] as FunctionHead | undefined;
    return head && head.end > this.tree.start[index] ? head : undefined;
  }

  /** Whether a name is that of a parameter or an initializer, in the head before it. */
  isInHead({ start: name, body }: FunctionHead): boolean {
    const count = countBelow(this.headStarts, name);
    if (!this.rules?.hasTypeFirst || count === 0 || name > (this.heads[count - 1].body ?? -1)) return false;
    if (body === undefined && this.headStarts[count] === name) return true;
    const before = this.conditionals.previousCode(name);
    return /(?:[,"]|\)\s*:|\(\s)\s?$/.test(
      this.layout.code.slice(Math.max(before - NEAR, 0), Math.min(before + 1, name)),
    );
  }

  extentOf({ node, body }: FunctionInfo): Extent {
    const { layout, tree } = this;
    // A node may start with an `#if`, which is on none of the layout's lines.
    const [from, to] = [layout.nextCode(tree.start[node.index]), layout.previousCode(tree.end[node.index])];
    const [first, last] = [layout.lineAt(from), layout.lineAt(to - 1)];
    const spansLines = body !== null && last > layout.lineAt(tree.start[body.index]);
    return { from, to, first, last, isClosed: spansLines && layout.indentations[last] <= layout.indentations[first] };
  }

  /** Whether the block that opens on a line is indented. A label such as `public:` may come first, and not be. */
  indentsItsLines(opening: number, margin: number): boolean {
    const { layout } = this;
    const first =
      opening + 2 < layout.starts.length && LABEL.test(layout.codeOn(opening + 1)) ? opening + 2 : opening + 1;
    return layout.indentations[first] > margin;
  }

  lacksEnd(node: number): boolean {
    const { start, end, size } = this.tree;
    const lastLeaf = node + size[node] - 1;
    return start[lastLeaf] === end[lastLeaf] && this.holdsProblem(lastLeaf);
  }

  /** Whether the next problem is a missing closing brace, or the end of an error in which a brace is still open. */
  lacksBraceAfter(offset: number): boolean {
    const problem = this.problemIn(offset, Infinity);
    if (problem === undefined) return false;
    const before = this.strayBefore(offset) as Stray;
    const isOpen = before.problem === problem && before.start < offset && this.tree.text[before.start] === "{";
    return isOpen || this.tree.typeOf(problem.node) === "}";
  }

  /** That of the first stray which starts from `from` to `to`, both included. */
  problemIn(from: number, to: number): SyntaxProblem | undefined {
    const stray = this.strays.at(countBelow(this.strayStarts, from));
    return stray && stray.start <= to ? stray.problem : undefined;
  }

  /** The last stray that starts before `offset`, or else the first of all. */
  strayBefore(offset: number): Stray | undefined {
    return this.strays.at(Math.max(countBelow(this.strayStarts, offset) - 1, 0));
  }

  hasProblemBefore(node: number): boolean {
    return this.problemNodes[0] < node;
  }

  holdsProblem(node: number): boolean {
    return this.problemNodes[countBelow(this.problemNodes, node)] < node + this.tree.size[node];
  }

  private isBrokenLiteral(from: number, to: number, node: number): boolean {
    const { parent, text, end } = this.tree;
    const [literal, around] = [parent[node], parent[parent[node]]];
    if (!text.slice(from, to).includes("\n")) {
      // Code that was taken for the text of JSX, or for a word of Ruby's `%w(a b`.
      if (this.isProblem(literal) && !/["'`]/.test(text.slice(from - 1, from + 1))) return true;
      // The quote before it has closed a string, since none follows on its line.
      if (this.isProblem(literal)) return text[to] === "\n" && !/["'`]/.test(text.slice(from, to));
      return around > 0 && end[literal] === to && this.lacksEnd(around);
    }
    if (this.isProblem(literal) || this.isProblem(around) || this.holdsProblem(around > 0 ? around : node)) return true;
    if (parent[around] > 0 && this.isProblem(parent[around])) return true;
    return this.problemIn(from - NEAR, to + NEAR) !== undefined || leavesItsBlock(text, from, to);
  }

  private isProblem(node: number): boolean {
    return this.problemNodes[countBelow(this.problemNodes, node)] === node;
  }
}

function straysOf(problem: SyntaxProblem, tree: Tree, syntax: Syntax): Stray[] {
  const { start, end, size } = tree;
  const { node } = problem;
  const tokens = tree.childrenOf(node).filter((child) => size[child] === 1 && !syntax.isComment(tree, child));
  const isPlaced = tree.token[node] !== NO_TOKEN && tree.typeOf(node) !== ERROR_TYPE;
  const edges = node === 0 ? [] : [start[node], end[node]];
  return [
    ...tokens.map((token) => ({ start: start[token], end: end[token], problem })),
    ...edges.map((edge) => ({ start: edge, end: edge, problem, isPlaced })),
  ];
}

function byStart(one: { start: number }, other: { start: number }): number {
  return one.start - other.start;
}
