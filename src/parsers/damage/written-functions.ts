// The text from a function's head to its written end is one function, however many the tree has there. So a call that
// was read as a declaration in it is not counted, and a broken head outside all such text is.
import { countBelow } from "../../core/int-arrays.js";
import type { FunctionHead } from "../function-heads.js";
import type { FunctionInfo } from "../splitter.js";
import type { FaultyFile } from "./faulty-file.js";
import { writtenEnd } from "./written-end.js";

/** A function of the tree. `name` is its head, or else the span of its name. */
export interface NamedFunction {
  readonly info: FunctionInfo;
  readonly head?: FunctionHead;
  readonly name: FunctionHead;
}

export interface WrittenFunctions {
  readonly inTree: readonly NamedFunction[];
  /** Ascending. */
  readonly inText: readonly FunctionHead[];
}

/** A function of the tree, a head in the text, or what may be left of one. */
interface Candidate extends Partial<NamedFunction> {
  readonly name: FunctionHead;
  readonly isMacro?: boolean;
  readonly isBroken?: boolean;
}

/** `macros` name further functions of the tree. */
export function findWrittenFunctions(
  file: FaultyFile,
  found: readonly FunctionInfo[],
  macros: readonly FunctionHead[],
): WrittenFunctions {
  const { start, end } = file.tree;
  const named = found.map((info): NamedFunction => {
    const head = file.headOf(info);
    return { info, head, name: head ?? { start: start[info.nameNode.index], end: end[info.nameNode.index] } };
  });
  const whole = [
    ...file.heads.map((head) => ({ head, name: head })),
    ...named,
    ...macros.map((name) => ({ name, isMacro: true })),
  ]
    .filter(({ name }) => !file.isInHead(name))
    .sort(byName);
  const candidates: Candidate[] = [...whole, ...brokenHeads(file, whole)].sort(byName);

  const kept = new Set<Candidate>();
  // Of the functions so far: the name of the last, and how far their texts and their nodes reach.
  let [latest, textEnd, nodeEnd] = [-1, 0, 0];
  for (const [at, candidate] of candidates.entries()) {
    const { info, head, name, isMacro, isBroken } = candidate;
    const isInside = name.start < textEnd && !file.conditionals.areAlternatives(latest, name.start);
    if (info && !head && isMisnamed(file, info, candidates.at(at + 1)?.head)) continue;
    if (info && !head && isAssembled(file, info, latest, isInside)) continue;
    if (isInside && (isBroken || (info && !head && isRemains(file, info, latest, nodeEnd)))) continue;
    const reach = isInside ? textEnd : writtenEnd(file, name);
    if (isBroken && !hasError(file, name, reach)) continue;
    kept.add(candidate);
    [latest, textEnd] = [name.start, reach];
    if (info || isMacro) nodeEnd = Math.max(nodeEnd, info ? end[info.node.index] : reach);
  }
  return {
    inTree: named.filter((each) => kept.has(each)),
    inText: [...kept].flatMap(({ info, name, isMacro }) => (info || isMacro ? [] : name)),
  };
}

/** Those that hold none of the `named`, which are ascending. */
function brokenHeads(file: FaultyFile, named: readonly Candidate[]): Candidate[] {
  const names = named.map(({ name }) => name.start);
  return file.readings
    .flatMap((code) => [...(file.rules?.findBroken?.(code) ?? [])])
    .filter(({ start, end }) => countBelow(names, start) === countBelow(names, end))
    .map(({ start, end }) => ({ name: { start, end: start, body: end - 1 }, isBroken: true }));
}

function hasError(file: FaultyFile, { start, body }: FunctionHead, end: number): boolean {
  // A parser may go far before it misses a closing parenthesis.
  return !file.layout.code.slice(start, body).includes(")") || file.problemIn(start, end) !== undefined;
}

/** The tree has taken a type or a modifier for the name, which the text shows further on that line. */
function isMisnamed(
  { tree, layout }: FaultyFile,
  { node, nameNode, body }: FunctionInfo,
  next?: FunctionHead,
): boolean {
  const headEnd = body ? tree.start[body.index] : tree.end[node.index];
  return !!next && next.start < headEnd && layout.lineAt(next.start) === layout.lineAt(tree.start[nameNode.index]);
}

/** For a function that has no head in the text: the parser has put it together from the pieces around an error. */
function isAssembled(
  file: FaultyFile,
  { node, nameNode, body }: FunctionInfo,
  latest: number,
  isInside: boolean,
): boolean {
  const { tree, layout, rules } = file;
  if (!file.holdsProblem(node.index)) return false;
  // It has the keyword of the function before it.
  if (rules?.hasKeyword) return tree.start[node.index] <= latest;
  if (!isInside || !rules || !body) return false;
  // A nested one starts its line, and is no condition.
  const from = layout.nextCode(tree.start[node.index]);
  return from > layout.starts[layout.lineAt(from)] || layout.code.startsWith(" ? ", tree.end[nameNode.index]);
}

/** For a function that has no head in the text, and lies in the text of another. */
function isRemains(file: FaultyFile, { node, body }: FunctionInfo, latest: number, nodeEnd: number): boolean {
  const isFaulty = file.holdsProblem(node.index);
  const from = file.tree.start[node.index];
  if (from <= latest) return isFaulty || !body;
  // In other languages, a nested function may have a head that no rule finds.
  return (isFaulty || from >= nodeEnd) && (!body || file.rules?.hasTypeFirst === true);
}

function byName(one: Candidate, other: Candidate): number {
  return one.name.start - other.name.start;
}
