// What every Java parser must have in common with tree-sitter. The conformance suite and the benchmark both use it.
import type { Parser } from "../src/parsers/parser.js";
import { splitFunctions } from "../src/parsers/splitter.js";
import { LineIndex } from "../src/tree/positions.js";
import { project } from "../src/tree/projection.js";
import type { Tree, TreeNode } from "../src/tree/tree.js";

export interface Parsed {
  readonly tree: Tree;
  readonly parser: Parser;
}

/** Each function's description, by the position of its name. */
export function describeFunctions({ tree, parser }: Parsed): Map<string, Record<string, unknown>> {
  const lines = new LineIndex(tree.text);
  return new Map(
    splitFunctions(tree, parser.syntax).map(({ node, nameNode, body, docNode, ...info }) => {
      const { l, c } = lines.position(tree.start[nameNode.index]);
      return [
        `${l}:${c}`,
        { ...info, hasBody: body !== null, hasDoc: docNode !== null, endLine: lines.position(tree.end[node.index]).l },
      ];
    }),
  );
}

/** The leaves of a file as a sample would have them. */
export function storedLeaves({ tree, parser }: Parsed, comments: "drop" | "keep" = "drop"): TreeNode[] {
  const leaves = project(tree, 0, parser.syntax.actions(tree, { punctuation: "drop", comments })).root.leaves();
  return leaves.filter(({ token }) => token !== null);
}

const OPERATOR_PARENTS = /^(binary|unary|update|assignment)_expression$/;
const CONTENT = /identifier$|_literal$|^(true|false|this|super|void_type|boolean_type)$/;

/** In tree-sitter's tree: a name, literal, primitive type, operator or modifier. */
function isContent({ type, parent }: TreeNode): boolean {
  const around = parent?.type ?? "";
  if (["integral_type", "floating_point_type", "modifiers"].includes(around) || OPERATOR_PARENTS.test(around))
    return true;
  // `super` in a wildcard is a keyword, like `default` and `var`, that a node's type may stand for.
  return CONTENT.test(type) && around !== "wildcard";
}

/** The names, literals, operators and modifiers of `reference` that `other` has too few of, each with a line. */
export function lostTokens(reference: Parsed, other: Parsed): string[] {
  const spare = new Map<string | null, number>();
  const inPlace = new Set<string>();
  const key = ({ tree, index, token }: TreeNode): string => `${tree.start[index]} ${token}`;
  const wanted = storedLeaves(reference).filter(
    (leaf) => isContent(leaf) && leaf.token !== "var" && leaf.token !== "default",
  );
  const wantedKeys = new Set(wanted.map(key));
  for (const leaf of storedLeaves(other)) {
    if (wantedKeys.has(key(leaf)) && !inPlace.has(key(leaf))) inPlace.add(key(leaf));
    else spare.set(leaf.token, (spare.get(leaf.token) ?? 0) + 1);
  }
  const lines = new LineIndex(reference.tree.text);
  return wanted.flatMap((leaf) => {
    if (inPlace.has(key(leaf))) return [];
    const left = spare.get(leaf.token) ?? 0;
    spare.set(leaf.token, left - 1);
    return left > 0 ? [] : `${leaf.token?.slice(0, 40)} (line ${lines.position(leaf.tree.start[leaf.index]).l})`;
  });
}
