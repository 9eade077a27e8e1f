// A parser that recovers from an error may pair the wrong brackets. A function's node then has no error in it, and
// still stops early, runs on or is missing. The text is a second witness: people indent a body, and a function's head
// is plain to see. It is only heard in a file that has an error, so odd layout costs a sound file nothing.
import { countBelow } from "../../core/int-arrays.js";
import type { FunctionHead, HeadRules } from "../function-heads.js";
import type { ParseResult, SyntaxProblem } from "../parser.js";
import { findNamingMacros, type FunctionInfo } from "../splitter.js";
import type { Syntax } from "../syntax.js";
import { problemBeside } from "./errors-beside.js";
import { FaultyFile, LABEL, NEAR, type Extent } from "./faulty-file.js";
import { isInterrupted } from "./interrupted.js";
import { SharedHeads } from "./shared-heads.js";
import { findWrittenFunctions } from "./written-functions.js";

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
  /** The nodes of the macros that name functions, one for each such function. */
  readonly macros: readonly number[];
  /** The functions that the tree lacks. */
  readonly swallowed: readonly FunctionHead[];
}

export function findDamage(
  result: ParseResult,
  syntax: Syntax,
  found: readonly FunctionInfo[],
  rules?: HeadRules,
): DamageReport {
  const namingMacros = findNamingMacros(result.tree, syntax);
  if (result.problems.length === 0)
    return { functions: found.map((info) => ({ info })), macros: namingMacros, swallowed: [] };
  const file = new FaultyFile(result, syntax, rules);
  const { start, end } = file.tree;
  const spanOf = (node: number): FunctionHead => ({ start: start[node], end: end[node] });
  const { inTree: named, inText: heads } = findWrittenFunctions(file, found, namingMacros.map(spanOf));
  const shared = new SharedHeads(
    file,
    heads,
    named.map(({ name }) => name),
  );
  // The functions that are in the report, by their first heads.
  const reported = new Set<number>();
  /** Whether its function was not in the report yet. */
  const report = (head: FunctionHead): boolean => {
    const [first] = shared.of(head);
    const isNew = !reported.has(first);
    reported.add(first);
    return isNew;
  };
  const functions: CheckedFunction[] = [];
  // One whose name is missing may be the rest of the function before it.
  const starts = found.flatMap(({ name, node }) => (name ? start[node.index] : [])).sort((one, other) => one - other);
  // The functions that ran on over the current one, or were swallowed with it.
  const around: Extent[] = [];
  let isAfterDamage = false;
  for (const { info, head, name } of named) {
    if (!head && (isAfterDamage || file.hasProblemBefore(info.node.index)) && rules?.notNames?.test(info.name))
      continue;
    const ownHeads = shared.of(name);
    if (!report(name) && ownHeads.length > 1) continue;
    const extent = file.extentOf(info);
    while (around.length > 0 && around[around.length - 1].to <= extent.from) around.pop();
    const nextFunction = starts.at(countBelow(starts, end[info.node.index])) ?? Infinity;
    const damage =
      damageOf(file, info, extent, head, ownHeads) ??
      damageFrom(file, around.at(-1), extent) ??
      (shared.isTorn(name, info.node.index) ? CUT_SHORT : undefined);
    const problem = problemBeside(file, info, extent, nextFunction);
    functions.push({ info, damage, problem });
    if (damage) isAfterDamage = true;
    if (damage === RUNS_ON || damage === SWALLOWED) around.push(extent);
  }
  const macros = namingMacros.filter((macro) => report(spanOf(macro)));
  return { functions, macros, swallowed: heads.filter(report) };
}

function damageOf(
  file: FaultyFile,
  info: FunctionInfo,
  extent: Extent,
  head: FunctionHead | undefined,
  ownHeads: readonly number[],
): string | undefined {
  if (extent.from > (head?.keyword ?? Infinity)) return CUT_SHORT;
  if (head?.body !== undefined && (!info.body || extent.to <= head.body)) return CUT_SHORT;
  if (runsOn(file, info, extent, ownHeads)) return RUNS_ON;
  if (info.body && isInterrupted(file, extent, info.body.index)) return CUT_SHORT;
  return (info.body || mayLackBody(file, extent)) && stopsEarly(file, extent) ? CUT_SHORT : undefined;
}

function runsOn(
  file: FaultyFile,
  { node, nameNode, body }: FunctionInfo,
  { to, first, last }: Extent,
  ownHeads: readonly number[],
): boolean {
  if (!body) return false;
  const { layout, headStarts } = file;
  const { start } = file.tree;
  const indentationAt = (offset: number): number => layout.indentations[layout.lineAt(offset)];
  if (file.lacksEnd(body.index)) return true;
  const own = Math.min(layout.indentations[first], indentationAt(start[nameNode.index]));
  // It has taken the closing bracket of what holds it. A single column may be a slip.
  const outer = Math.max(own - 2, layout.indentations[layout.headings[first]] ?? -1);
  if (layout.indentations[last] < own && layout.indentations[last] <= outer) return true;
  const opening = layout.lineAt(start[body.index]);
  // A body that is not indented may hold functions, but not one that was meant to fit on its first line.
  const isFlat = !file.indentsItsLines(opening, own) && !/\{.*[^\s{]/.test(layout.codeOn(opening));
  // If a brace is missing further on, this body may have taken it.
  if (isFlat && !file.holdsProblem(node.index) && !file.lacksBraceAfter(to)) return false;
  const secondLine = layout.starts.at(opening + 1) ?? to;
  for (let at = countBelow(headStarts, secondLine); headStarts[at] < to; at++) {
    if (indentationAt(headStarts[at]) <= own && !ownHeads.includes(headStarts[at])) return true;
  }
  if (!file.indentsItsLines(opening, own)) return false;
  // It has taken what follows it in a namespace that is not indented, and that one's brace.
  const endsOutside = layout.indentations[last - 1] <= own && !LABEL.test(layout.codeOn(last - 1));
  if (endsOutside && layout.codeOn(last) === "}" && file.problemIn(to, Infinity)) return true;
  for (let line = opening + 1; line < last; line++) {
    if (layout.indentations[line] <= own && layout.codeOn(line) === "}") return true;
  }
  return false;
}

/** A declaration that ends in a semicolon, or stands in the middle of a line, was written without a body. */
function mayLackBody(file: FaultyFile, { from, to, first, last }: Extent): boolean {
  const { code, starts, indentations } = file.layout;
  // Unless it has taken the first statement of its body for its own end.
  if (last > first && indentations[last + 1] > indentations[first]) return true;
  return code[to - 1] !== ";" && !code.slice(Math.max(starts[first], from - NEAR), from).includes("{");
}

/** The line below it is indented as its body is, or is what should have closed it. */
function stopsEarly(file: FaultyFile, { first, last, isClosed }: Extent): boolean {
  const { layout } = file;
  if (isClosed || last + 1 >= layout.starts.length) return false;
  // A label for `goto` stands at the margin.
  const next = layout.code[layout.starts[last]] === "}" && LABEL.test(layout.codeOn(last + 1)) ? last + 2 : last + 1;
  const [own, below] = [layout.indentations[first], layout.indentations.at(next) ?? -1];
  if (below !== own) return below > own;
  const line = layout.codeOn(next);
  const isItsOwn = /^[)\]}]/.test(line) || line === layout.codeOn(last) || file.rules?.endsBody?.test(line) === true;
  return layout.indentations[last] > own && isItsOwn;
}

/** A function that is indented no more than the one that ran on over it was not written inside that one. */
function damageFrom(file: FaultyFile, outer: Extent | undefined, { first }: Extent): string | undefined {
  const { indentations } = file.layout;
  return outer && first > outer.first && indentations[first] <= indentations[outer.first] ? SWALLOWED : undefined;
}
