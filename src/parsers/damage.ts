// A parser that recovers from an error may pair the wrong brackets. A function's node then has no error in it, and
// still stops early, runs on or is missing. The text is a second witness: people indent a body, and a function's head
// is plain to see. It is only heard in a file that has an error, so odd layout costs a sound file nothing.
import { NO_TOKEN, type Tree } from "../tree/tree.js";
import { CodeLayout, countBelow } from "./code-layout.js";
import type { FunctionHead, HeadRules } from "./function-heads.js";
import type { ParseResult, SyntaxProblem } from "./parser.js";
import type { FunctionInfo } from "./splitter.js";
import type { Syntax } from "./syntax.js";
import { ERROR_TYPE } from "./tree-sitter/grammar.js";

const CUT_SHORT = "a syntax error cut it short";
const RUNS_ON = "a syntax error hides where it ends";
export const SWALLOWED = "a syntax error swallowed it";

export interface CheckedFunction {
  readonly info: FunctionInfo;
  /** Why its node is not the function that was written. */
  readonly damage?: string;
  /** An error just outside its node, which may be a part of it. */
  readonly problem?: SyntaxProblem;
}

export interface DamageReport {
  /** Without the statements that were taken for functions. */
  readonly functions: readonly CheckedFunction[];
  /** The functions that the tree lacks. */
  readonly swallowed: readonly FunctionHead[];
}

export function findDamage(
  result: ParseResult,
  syntax: Syntax,
  found: readonly FunctionInfo[],
  rules?: HeadRules,
): DamageReport {
  if (result.problems.length === 0) return { functions: found.map((info) => ({ info })), swallowed: [] };
  return new DamageFinder(result, syntax, rules).check(found);
}

/** A token that the parser found no place for, a missing token, or an edge of an error node. */
interface Stray {
  readonly start: number;
  readonly end: number;
  readonly problem: SyntaxProblem;
  readonly isPlaced?: boolean;
}

/** Where a function's node lies: its offsets, and its first and last lines in the layout. */
interface Extent {
  readonly from: number;
  readonly to: number;
  readonly first: number;
  readonly last: number;
  /** Its body spans lines, the last of which is indented no more than its head. */
  readonly isClosed: boolean;
}

/** In characters. Code that stands between two quotes by mistake has an error this near to one of them. */
const NEAR = 40;
const LABEL = /^\w+:$/;

class DamageFinder {
  private readonly tree: Tree;
  private readonly layout: CodeLayout;
  private readonly heads: readonly FunctionHead[];
  private readonly headStarts: readonly number[];
  private readonly strays: readonly Stray[];
  private readonly strayStarts: readonly number[];
  private readonly problemNodes: readonly number[];

  constructor(
    { tree, problems }: ParseResult,
    syntax: Syntax,
    private readonly rules: HeadRules | undefined,
  ) {
    this.tree = tree;
    this.problemNodes = problems.map(({ node }) => node).sort((one, other) => one - other);
    this.strays = problems.flatMap((problem) => straysOf(problem, tree, syntax)).sort(byStart);
    this.strayStarts = this.strays.map(({ start }) => start);
    const isBroken = (from: number, to: number, node: number): boolean => {
      const around = tree.parent[tree.parent[node]];
      const isInFaultyNode = this.holdsProblem(around > 0 ? around : node) || this.isProblem(tree.parent[around]);
      return isInFaultyNode || this.problemIn(from - NEAR, to + NEAR) !== undefined;
    };
    this.layout = new CodeLayout(tree, syntax, rules, isBroken);
    const heads = [...(rules?.find(this.layout.code) ?? [])].sort(byStart);
    this.heads = heads.filter(({ start }, at) => at === 0 || start >= heads[at - 1].end);
    this.headStarts = this.heads.map(({ start }) => start);
  }

  check(found: readonly FunctionInfo[]): DamageReport {
    const { start, end } = this.tree;
    const swallowed = new Set(this.heads);
    const functions: CheckedFunction[] = [];
    const starts = found.map(({ node }) => start[node.index]).sort((one, other) => one - other);
    // The functions that ran on over the current one, or were swallowed with it.
    const around: Extent[] = [];
    let isAfterDamage = false;
    for (const info of found) {
      const head = this.headOf(info);
      if (head) swallowed.delete(head);
      else if ((isAfterDamage || this.problemNodes[0] < info.node.index) && this.rules?.notNames?.test(info.name))
        continue;
      const extent = this.extentOf(info);
      while (around.length > 0 && around[around.length - 1].to <= extent.from) around.pop();
      const nextFunction = starts.at(countBelow(starts, end[info.node.index])) ?? Infinity;
      const damage = this.damageOf(info, extent, head) ?? this.damageFrom(around.at(-1), extent);
      const problem =
        this.problemBefore(info, extent) ??
        this.problemAfter(extent, nextFunction) ??
        this.problemOfPlace(info, extent);
      functions.push({ info, damage, problem });
      if (damage) isAfterDamage = true;
      if (damage === RUNS_ON || damage === SWALLOWED) around.push(extent);
    }
    return { functions, swallowed: [...swallowed] };
  }

  private headOf({ nameNode: { index } }: FunctionInfo): FunctionHead | undefined {
    const head = this.heads[countBelow(this.headStarts, this.tree.end[index]) - 1] as FunctionHead | undefined;
    return head && head.end > this.tree.start[index] ? head : undefined;
  }

  private extentOf({ node, body }: FunctionInfo): Extent {
    const { layout, tree } = this;
    const [from, to] = [tree.start[node.index], layout.previousCode(tree.end[node.index])];
    const [first, last] = [layout.lineAt(from), layout.lineAt(to - 1)];
    const spansLines = body !== null && last > layout.lineAt(tree.start[body.index]);
    return { from, to, first, last, isClosed: spansLines && layout.indentations[last] <= layout.indentations[first] };
  }

  private damageOf(info: FunctionInfo, extent: Extent, head: FunctionHead | undefined): string | undefined {
    if (extent.from > (head?.keyword ?? Infinity)) return CUT_SHORT;
    if (head?.body !== undefined && (!info.body || extent.to <= head.body)) return CUT_SHORT;
    if (this.runsOn(info, extent)) return RUNS_ON;
    return (info.body || this.mayLackBody(extent)) && this.stopsEarly(extent) ? CUT_SHORT : undefined;
  }

  private runsOn({ node, nameNode, body }: FunctionInfo, { to, first, last }: Extent): boolean {
    if (!body) return false;
    const { layout, headStarts } = this;
    const { start } = this.tree;
    const indentationAt = (offset: number): number => layout.indentations[layout.lineAt(offset)];
    if (this.lacksEnd(body.index)) return true;
    const own = Math.min(layout.indentations[first], indentationAt(start[nameNode.index]));
    // It has taken the closing bracket of what holds it. One column may be a slip, unless it reaches that of the heading.
    const outer = Math.max(own - 2, layout.indentations[layout.headings[first]] ?? -1);
    if (layout.indentations[last] < own && layout.indentations[last] <= outer) return true;
    const opening = layout.lineAt(start[body.index]);
    if (!this.holdsProblem(node.index) && !this.indentsItsLines(opening, own)) return false;
    const secondLine = layout.starts.at(opening + 1) ?? to;
    for (let at = countBelow(headStarts, secondLine); headStarts[at] < to; at++) {
      if (indentationAt(headStarts[at]) <= own) return true;
    }
    if (!this.indentsItsLines(opening, own)) return false;
    for (let line = opening + 1; line < last; line++) {
      if (layout.indentations[line] <= own && layout.codeOn(line) === "}") return true;
    }
    return false;
  }

  /** A declaration that ends in a semicolon, or stands in the middle of a line, was written without a body. */
  private mayLackBody({ from, to, first, last }: Extent): boolean {
    const { code, starts, indentations } = this.layout;
    // Unless it has taken the first statement of its body for its own end.
    if (last > first && indentations[last + 1] > indentations[first]) return true;
    return code[to - 1] !== ";" && !code.slice(Math.max(starts[first], from - NEAR), from).includes("{");
  }

  /** The line below it is indented as its body is, or is what should have closed it. */
  private stopsEarly({ first, last, isClosed }: Extent): boolean {
    const { layout } = this;
    if (isClosed || last + 1 >= layout.starts.length) return false;
    // A label for `goto` stands at the margin.
    const next = layout.code[layout.starts[last]] === "}" && LABEL.test(layout.codeOn(last + 1)) ? last + 2 : last + 1;
    const [own, below] = [layout.indentations[first], layout.indentations.at(next) ?? -1];
    if (below !== own) return below > own;
    const line = layout.codeOn(next);
    return layout.indentations[last] > own && (/^[)\]}]/.test(line) || line === layout.codeOn(last));
  }

  /** A function that is indented no more than the one that ran on over it was not written inside that one. */
  private damageFrom(outer: Extent | undefined, { first }: Extent): string | undefined {
    const { indentations } = this.layout;
    return outer && first > outer.first && indentations[first] <= indentations[outer.first] ? SWALLOWED : undefined;
  }

  /** What is left of a modifier, a type or an annotation stands right before the node. */
  private problemBefore({ node }: FunctionInfo, { from, first }: Extent): SyntaxProblem | undefined {
    const { code, starts, indentations } = this.layout;
    const before = this.layout.previousCode(from);
    const stray = this.strays[countBelow(this.strayStarts, from + 1) - 1] as Stray | undefined;
    // An invalid token that the parser did place is no part of this function.
    if (!stray || stray.isPlaced || ";{}".includes(code[before - 1])) return undefined;
    const isInError = stray.problem.node === this.tree.parent[node.index] && before > starts[first];
    if (!isInError && (stray.end < before || stray.end > from)) return undefined;
    const endsOtherBody = before <= starts[first] && indentations[first - 1] > indentations[first];
    return endsOtherBody && !")]".includes(code[before - 1]) ? undefined : stray.problem;
  }

  /** Where indentation does not show that the node is whole, the rest of the function may follow it as an error. */
  private problemAfter({ to, first, last, isClosed }: Extent, nextFunction: number): SyntaxProblem | undefined {
    const { code, starts, indentations } = this.layout;
    const isIndented = indentations[last - 1] > indentations[first];
    if (isClosed && isIndented && to === starts[last] + 1) return undefined;
    const isFlat = isClosed && !isIndented && last > first + 2;
    const reach = isFlat || last + 1 === starts.length ? code.length : starts[last + 1] - 1;
    const problem = this.problemIn(to, Math.min(reach, nextFunction - 1));
    // A brace that is missing there is that of the class or block around it.
    return problem && this.tree.typeOf(problem.node) === "}" ? undefined : problem;
  }

  /** An error elsewhere has put the function in another place, where the grammar reads it otherwise. */
  private problemOfPlace(info: FunctionInfo, extent: Extent): SyntaxProblem | undefined {
    if (!this.isStatementMisread(info, extent) && !this.hasChangedClass(info, extent)) return undefined;
    return this.strays.at(Math.max(countBelow(this.strayStarts, extent.from) - 1, 0))?.problem;
  }

  private isStatementMisread({ node }: FunctionInfo, { from, to, first, last }: Extent): boolean {
    const { layout } = this;
    if (!this.rules?.expressions?.includes(node.type)) return false;
    if (";}".includes(layout.code[layout.previousCode(from) - 1])) return true;
    const next = layout.nextCode(to);
    const isBeforeStatement =
      /\w/.test(layout.code.charAt(next)) && layout.indentations[last + 1] === layout.indentations[first];
    return from === layout.starts[first] && (isBeforeStatement || this.problemIn(to, next) !== undefined);
  }

  /** It has fallen out of its class, or into the one above it. */
  private hasChangedClass({ node, enclosing }: FunctionInfo, { first }: Extent): boolean {
    const { layout, tree } = this;
    if (!this.rules?.classHeading) return false;
    if (/^(function|namespace)$/.test(enclosing?.kind ?? "function")) {
      return this.rules.classHeading.test(layout.headingOf(first));
    }
    const members = tree.parent[node.index];
    const opening = layout.lineAt(tree.start[members]);
    const margin = layout.indentations[opening];
    return first > opening && layout.indentations[first] <= margin && this.indentsItsLines(opening, margin);
  }

  /** Whether the block that opens on a line is indented. A label such as `public:` may come first, and not be. */
  private indentsItsLines(opening: number, margin: number): boolean {
    const { layout } = this;
    const first =
      opening + 2 < layout.starts.length && LABEL.test(layout.codeOn(opening + 1)) ? opening + 2 : opening + 1;
    return layout.indentations[first] > margin;
  }

  private lacksEnd(node: number): boolean {
    const { start, end, size } = this.tree;
    const lastLeaf = node + size[node] - 1;
    return start[lastLeaf] === end[lastLeaf] && this.holdsProblem(lastLeaf);
  }

  /** That of the first stray which starts from `from` to `to`, both included. */
  private problemIn(from: number, to: number): SyntaxProblem | undefined {
    const stray = this.strays.at(countBelow(this.strayStarts, from));
    return stray && stray.start <= to ? stray.problem : undefined;
  }

  private isProblem(node: number): boolean {
    return node > 0 && this.problemNodes[countBelow(this.problemNodes, node)] === node;
  }

  private holdsProblem(node: number): boolean {
    return this.problemNodes[countBelow(this.problemNodes, node)] < node + this.tree.size[node];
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
