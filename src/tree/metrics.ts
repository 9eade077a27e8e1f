import type { Tree } from "./tree.js";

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
