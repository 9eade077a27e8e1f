// An error outside a function's node may still be a part of the function, or change how the grammar reads it.
import { LONGEST_LINE } from "../code-layout.js";
import type { SyntaxProblem } from "../parser.js";
import type { FunctionInfo } from "../splitter.js";
import type { Extent, FaultyFile } from "./faulty-file.js";

/** `next` is the offset of the next function. */
export function problemBeside(
  file: FaultyFile,
  info: FunctionInfo,
  extent: Extent,
  next: number,
): SyntaxProblem | undefined {
  return problemBefore(file, info, extent) ?? problemAfter(file, extent, next) ?? problemOfPlace(file, info, extent);
}

/** What is left of a modifier, a type or an annotation stands right before the node. */
function problemBefore(
  file: FaultyFile,
  { node }: FunctionInfo,
  { from, to, first }: Extent,
): SyntaxProblem | undefined {
  const { code, starts, indentations } = file.layout;
  const inText = file.layout.previousCode(from);
  // A function that starts in a later branch of an `#if`, and outlasts it, starts with that `#if`.
  const before = file.conditionals.areAlternatives(inText, to) ? inText : file.conditionals.previousCode(from);
  const stray = file.strayBefore(from + 1);
  // An invalid token that the parser did place is no part of this function.
  if (!stray || stray.start > from || stray.isPlaced || ";{}".includes(code[before - 1])) return undefined;
  const isInError = stray.problem.node === file.tree.parent[node.index] && before > starts[first];
  if (!isInError && (stray.end < before || stray.end > from)) return undefined;
  const endsOtherBody = before <= starts[first] && indentations[first - 1] > indentations[first];
  return endsOtherBody && !")]>".includes(code[before - 1]) ? undefined : stray.problem;
}

/** Where indentation does not show that the node is whole, the rest of the function may follow it as an error. */
function problemAfter(
  file: FaultyFile,
  { to, first, last, isClosed }: Extent,
  nextFunction: number,
): SyntaxProblem | undefined {
  const { code, starts, indentations } = file.layout;
  const isIndented = indentations[last - 1] > indentations[first];
  if (isClosed && isIndented && to === starts[last] + 1) return undefined;
  const isFlat = isClosed && !isIndented && last > first + 2;
  const reach = isFlat || last + 1 === starts.length ? code.length : starts[last + 1] - 1;
  // One of the functions before a brace too many has been cut short, and any that other code follows may be it.
  const next = file.layout.nextCode(to);
  const isUnmarked = isFlat || file.layout.nextCode(next + 2) <= reach;
  if (isUnmarked && next < nextFunction && file.lastStrayBrace >= next)
    return file.problemIn(file.lastStrayBrace, Infinity);
  const problem = file.problemIn(to, Math.min(reach, nextFunction - 1));
  // A brace that is missing there is that of the class or block around it.
  return problem && file.tree.typeOf(problem.node) === "}" ? undefined : problem;
}

/** An error elsewhere has put the function in another place, where the grammar reads it otherwise. */
function problemOfPlace(file: FaultyFile, info: FunctionInfo, extent: Extent): SyntaxProblem | undefined {
  const isMoved =
    isStatementMisread(file, info, extent) ||
    hasChangedClass(file, info, extent) ||
    isInMacro(file, extent) ||
    file.isInLiteral(extent.from) ||
    file.rules?.isStrayMember?.(info);
  return isMoved ? file.strayBefore(extent.from)?.problem : undefined;
}

function isInMacro({ layout, rules, tree }: FaultyFile, { first }: Extent): boolean {
  for (let line = layout.headings[first]; rules?.opaqueHeading && line >= 0; line = layout.headings[line]) {
    // The layout hides that line if the grammar did see a macro there, and only ended it too soon.
    const start = layout.starts[line];
    const [written] = tree.text.slice(start, start + LONGEST_LINE).split("\n", 1);
    if (rules.opaqueHeading.test(written.trimEnd())) return true;
  }
  return false;
}

function isStatementMisread(file: FaultyFile, { node }: FunctionInfo, { from, to, first, last }: Extent): boolean {
  const { layout } = file;
  if (!file.rules?.expressions?.includes(node.type)) return false;
  if (";}".includes(layout.code[layout.previousCode(from) - 1])) return true;
  const next = layout.nextCode(to);
  const isBeforeStatement =
    /\w/.test(layout.code.charAt(next)) && layout.indentations[last + 1] === layout.indentations[first];
  return from === layout.starts[first] && (isBeforeStatement || file.problemIn(to, next) !== undefined);
}

/** It has fallen out of its class, or into the one above it. */
function hasChangedClass(file: FaultyFile, { node, enclosing }: FunctionInfo, { first }: Extent): boolean {
  const { layout, tree } = file;
  // A function such as `A::f` is written outside its type.
  if (!file.rules?.classHeading || enclosing?.kind === "type") return false;
  if (/^(function|namespace)$/.test(enclosing?.kind ?? "function")) {
    return file.rules.classHeading.test(layout.headingOf(first));
  }
  const members = tree.parent[node.index];
  const opening = layout.lineAt(tree.start[members]);
  // The head of the class may take several lines.
  const margin = Math.min(
    ...[opening, layout.lineAt(tree.start[tree.parent[members]])].map((line) => layout.indentations[line]),
  );
  return first > opening && layout.indentations[first] <= margin && file.indentsItsLines(opening, margin);
}
