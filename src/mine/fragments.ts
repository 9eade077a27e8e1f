import { countBelow } from "../core/int-arrays.js";
import { TreemillError } from "../core/errors.js";
import type { Parsable } from "../inputs/source.js";
import { SWALLOWED } from "../parsers/damage/damage.js";
import { splitFunctions, type FunctionInfo } from "../parsers/splitter.js";
import { DROP } from "../tree/projection.js";
import { NO_TOKEN } from "../tree/tree.js";
import type { Label } from "./labels/label.js";
import type { ParsedFile } from "./parsed-file.js";

export const NAMED_BY_MACRO = "named by a macro";
const INSIDE_MACRO = "inside a macro";

/** The code that a sample is made from: a function, a row or a whole file. */
export interface CodeFragment {
  readonly id: string;
  /** The node of the file's tree that the sample is made from. */
  readonly root: number;
  readonly function: FunctionInfo | null;
  /** For a row: all its functions, whose names a mask hides. */
  readonly functions?: readonly FunctionInfo[];
  /** What a syntax error did to the function, if the tree no longer shows where it starts and ends. */
  readonly damage?: string;
  /** Why it can give no sample, though it is sound. */
  readonly drop?: string;
}

export function findFragments(unit: Label["unit"], source: Parsable, parsed: ParsedFile): CodeFragment[] {
  const { tree, syntax, lines } = parsed;
  const id = source.row?.id ?? source.path;
  if (unit === "file") return [{ id, root: 0, function: null }];
  if (unit === "row") return [rowFragment(id, splitFunctions(tree, syntax), parsed)];
  const idAt = (offset: number): string => {
    const { l, c } = lines.position(offset);
    return `${id}:${l}:${c}`;
  };
  const { functions, macros, swallowed } = parsed.functions();
  const fragments = functions.map(({ info, damage }): CodeFragment => {
    if (info.name !== "" && tree.start[info.nameNode.index] === tree.end[info.nameNode.index]) {
      throw new TreemillError(
        `The parser gave no range for the name "${info.name}" in ${source.path}. Labels of functions need ranges.`,
      );
    }
    // A parser puts a missing name right after the token before it, which may be on an earlier line.
    const name =
      info.name === "" ? nextWord(tree.text, tree.start[info.nameNode.index]) : tree.start[info.nameNode.index];
    return { id: idAt(name), root: info.node.index, function: info, damage };
  });
  for (const root of macros) fragments.push({ id: idAt(tree.start[root]), root, function: null, drop: NAMED_BY_MACRO });
  const inMacros = new Map(parsed.functionsInMacros().map((name) => [tree.start[name], name]));
  for (const [start, root] of inMacros) fragments.push({ id: idAt(start), root, function: null, drop: INSIDE_MACRO });
  for (const { start } of swallowed.filter(({ start }) => !inMacros.has(start))) {
    const root = Math.max(countBelow(tree.start, start + 1) - 1, 0);
    fragments.push({ id: idAt(start), root, function: null, damage: SWALLOWED });
  }
  return fragments;
}

function nextWord(text: string, offset: number): number {
  const spaces = /\s*/y;
  spaces.lastIndex = offset;
  spaces.test(text);
  return spaces.lastIndex;
}

/** A row that is one function gets that function's tree, as in a file, so that a model trained on rows can read files. */
function rowFragment(id: string, functions: readonly FunctionInfo[], { tree, syntax }: ParsedFile): CodeFragment {
  const first = functions.at(0);
  const wholeRow = { id, root: 0, function: null, functions };
  if (!first || first.enclosing?.kind === "class") return wholeRow;
  const from = first.node.index;
  if (functions.some(({ node }) => node.index < from || node.index >= from + tree.size[from])) return wholeRow;
  const actions = syntax.actions(tree, { punctuation: "keep", comments: "drop" });
  for (let node = 0; node < tree.nodeCount;) {
    const isSkipped = node === from || actions[node] === DROP || syntax.isPunctuation(tree, node);
    if (!isSkipped && tree.token[node] !== NO_TOKEN) return { id, root: 0, function: first, functions };
    node += isSkipped ? tree.size[node] : 1;
  }
  return { id, root: from, function: first, functions };
}
