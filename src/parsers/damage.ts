// A parser that recovers from an error may pair the wrong brackets. A function's node then has no error in it, and
// still stops early, runs on or is missing. The text is a second witness: people indent a body, and a function's head
// is plain to see. It is only heard in a file that has an error, so odd layout costs a sound file nothing.
import type { Tree } from "../tree/tree.js";
import { CodeLayout, countBelow } from "./code-layout.js";
import type { FunctionHead, HeadRules } from "./function-heads.js";
import type { ParseResult, SyntaxProblem } from "./parser.js";
import type { FunctionInfo } from "./splitter.js";
import type { Syntax } from "./syntax.js";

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
    const isBroken = (from: number, to: number, leaf: number): boolean => {
      const around = tree.parent[tree.parent[leaf]];
      const isInFaultyNode = this.holdsProblem(around > 0 ? around : leaf);
      return isInFaultyNode || this.problemIn(from - NEAR, to + NEAR) !== undefined;
    };
    this.layout = new CodeLayout(tree, syntax, rules, isBroken);
    this.heads = [...(rules?.find(this.layout.code) ?? [])].sort(byStart);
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
    const { start, end, size } = this.tree;
    const indentationAt = (offset: number): number => layout.indentations[layout.lineAt(offset)];
    const lastLeaf = body.index + size[body.index] - 1;
    if (start[lastLeaf] === end[lastLeaf] && this.holdsProblem(lastLeaf)) return true;
    const own = Math.min(layout.indentations[first], indentationAt(start[nameNode.index]));
    // It has taken the closing bracket of what holds it. One column may be a slip, unless it reaches that of the heading.
    const outer = Math.max(own - 2, layout.indentations[layout.headings[first]] ?? -1);
    if (layout.indentations[last] < own && layout.indentations[last] <= outer) return true;
    if (!this.holdsProblem(node.index)) return false;
    const secondLine = layout.starts.at(layout.lineAt(start[body.index]) + 1) ?? to;
    for (let at = countBelow(headStarts, secondLine); headStarts[at] < to; at++) {
      if (indentationAt(headStarts[at]) <= own) return true;
    }
    return false;
  }

  /** A declaration that ends in a semicolon, or stands in the middle of a line, was written without a body. */
  private mayLackBody({ from, to, first }: Extent): boolean {
    const { code, starts } = this.layout;
    return code[to - 1] !== ";" && !code.slice(Math.max(starts[first], from - NEAR), from).includes("{");
  }

  /** The line below it is indented as its body is, or is what should have closed it. */
  private stopsEarly({ first, last, isClosed }: Extent): boolean {
    const { layout } = this;
    if (isClosed || last + 1 >= layout.starts.length) return false;
    // A label for `goto` stands at the margin.
    const next =
      layout.code[layout.starts[last]] === "}" && /^\w+:$/.test(layout.codeOn(last + 1)) ? last + 2 : last + 1;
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
    if (!stray || ";{}".includes(code[before - 1])) return undefined;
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
    return this.problemIn(to, Math.min(reach, nextFunction - 1));
  }

  /** An error before a function has put it in another place, where the grammar reads it otherwise. */
  private problemOfPlace(info: FunctionInfo, { from, first }: Extent): SyntaxProblem | undefined {
    const { layout, rules } = this;
    const isStatementMisread =
      rules?.expressions?.includes(info.node.type) && ";}".includes(layout.code[layout.previousCode(from) - 1]);
    const isOutsideClass = /^(function|namespace)$/.test(info.enclosing?.kind ?? "function");
    if (!isStatementMisread && !(isOutsideClass && rules?.classHeading?.test(layout.headingOf(first))))
      return undefined;
    return this.strays.at(Math.max(countBelow(this.strayStarts, from) - 1, 0))?.problem;
  }

  /** That of the first stray which starts from `from` to `to`, both included. */
  private problemIn(from: number, to: number): SyntaxProblem | undefined {
    const stray = this.strays.at(countBelow(this.strayStarts, from));
    return stray && stray.start <= to ? stray.problem : undefined;
  }

  private holdsProblem(node: number): boolean {
    return this.problemNodes[countBelow(this.problemNodes, node)] < node + this.tree.size[node];
  }
}

function straysOf(problem: SyntaxProblem, tree: Tree, syntax: Syntax): Stray[] {
  const { start, end, size } = tree;
  const { node } = problem;
  const tokens = tree.childrenOf(node).filter((child) => size[child] === 1 && !syntax.isComment(tree, child));
  const edges = node === 0 ? [] : [start[node], end[node]];
  return [
    ...tokens.map((token) => ({ start: start[token], end: end[token], problem })),
    ...edges.map((edge) => ({ start: edge, end: edge, problem })),
  ];
}

function byStart(one: { start: number }, other: { start: number }): number {
  return one.start - other.start;
}
