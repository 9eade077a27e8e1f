import { normalizeToken } from "./normalization.js";
import type { TokenTable } from "./token-table.js";
import { EMPTY_TOKEN, MASKED_TOKEN, type Tree } from "./tree.js";

/** For each node, the number of nodes above it. */
export function nodeLevels({ parent, nodeCount }: Tree): Int32Array {
  const levels = new Int32Array(nodeCount);
  for (let node = 1; node < nodeCount; node++) levels[node] = levels[parent[node]] + 1;
  return levels;
}

/** The number of nodes on the longest way from the root to a leaf. */
export function treeDepth(tree: Tree): number {
  return 1 + nodeLevels(tree).reduce((deepest, level) => Math.max(deepest, level), 0);
}

export const treeMeasures = ["size", "depth", "branching", "types", "subtokens"] as const;
export type TreeMeasure = (typeof treeMeasures)[number];

/** The whole numbers behind the measures, in their order. */
export type TreeCounts = [nodes: number, depth: number, innerNodes: number, innerTypes: number, leafSubtokens: number];

export function countTree(tree: Tree, tokens: TokenTable): TreeCounts {
  const types = new Set<number>();
  const subtokens = new Set<string>();
  let innerNodes = 0;
  for (let node = 0; node < tree.nodeCount; node++) {
    if (tree.size[node] > 1) {
      innerNodes++;
      types.add(tree.type[node]);
      continue;
    }
    const stored = tokens.text(tokens.idOf(tree, node));
    if (stored === EMPTY_TOKEN) continue;
    const isUnsplit = tokens.normalization === "raw" && tree.token[node] !== MASKED_TOKEN;
    const split = isUnsplit ? normalizeToken(tree.tokenOf(node) ?? "", "subtokens") : stored;
    for (const subtoken of split.split("|")) subtokens.add(subtoken);
  }
  return [tree.nodeCount, treeDepth(tree), innerNodes, types.size, subtokens.size];
}

/** One measure of each tree, from the trees' counts laid end to end. A lone leaf has a branching factor of 0. */
export function measureTrees(counts: ArrayLike<number>, measure: TreeMeasure): Float64Array {
  const column = treeMeasures.indexOf(measure);
  return new Float64Array(counts.length / treeMeasures.length).map((_, tree) => {
    const row = tree * treeMeasures.length;
    // Every node but the root is the child of an inner node.
    return measure === "branching" ? (counts[row] - 1) / (counts[row + column] || 1) : counts[row + column];
  });
}
