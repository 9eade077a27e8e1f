import type { Tree } from "../../tree/tree.js";
import type { SyntaxProblem } from "../parser.js";
import { ERROR_TYPE, type FlatTree } from "./grammar.js";

/** A faulty node is itself the problem if it is an ERROR, or if no child of it is faulty: then something is missing. */
export function problemNodes({ tree, faulty }: FlatTree): number[] {
  const nodes = Array.from(faulty);
  return nodes.filter((node, at) => tree.typeOf(node) === ERROR_TYPE || !(nodes[at + 1] < node + tree.size[node]));
}

export function problemAt(tree: Tree, node: number): SyntaxProblem {
  return { node, description: describe(tree, node) };
}

function describe(tree: Tree, node: number): string {
  const type = tree.typeOf(node);
  if (type !== ERROR_TYPE) return tree.start[node] === tree.end[node] ? `missing "${type}"` : `incomplete ${type}`;
  const [firstLine] = tree.textOf(node).slice(0, 40).split("\n");
  return `cannot parse ${JSON.stringify(firstLine)}`;
}
