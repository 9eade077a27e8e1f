// Counts a tree's path contexts, and lists any of them by rank, without visiting the others.
//
// In breadth-first order, the children of a run of nodes are again a run. So the leaves that lie exactly d levels below
// a node, or below some neighbouring siblings, are one slice of the leaves in that order, and each further level costs
// two array reads. The paths that climb through one node and come down through its right siblings are then a few
// products of slice lengths, and a rank is decoded by subtracting and dividing. Time is the tree's size times the
// length limit, plus the paths listed; memory is the tree's size, plus the paths listed.
import { withRoom } from "../core/int-arrays.js";
import { chooseAscending, type Random } from "../core/random.js";
import type { Tree } from "./tree.js";

export interface PathLimits {
  /** The most nodes on a path, both leaves included; null for any. */
  readonly length: number | null;
  /** The greatest difference in child position of the two branches under the top node; null for any. */
  readonly width: number | null;
}

/** Call `load`, then `list`. */
export interface PathFinder {
  /** Returns the number of path contexts in the tree. */
  load(tree: Tree, limits: PathLimits): number;
  /**
   * All contexts, or a uniform sample of `cap`, as three nodes each: the left leaf, the top and the right leaf.
   * Valid until the next call.
   */
  list(cap: number | null, random: Random): Int32Array;
}

// The most nodes that the finder has room for. Pages that are never written take no memory.
let room = 1 << 20;
let finder: PathFinder | undefined;

/** The thread's one finder, which keeps its working arrays from tree to tree. */
export function pathFinderFor(tree: Tree): PathFinder {
  if (finder && tree.nodeCount < room) return finder;
  while (tree.nodeCount >= room) room *= 2;
  return (finder = createFinder(room));
}

/** The arrays are constants of a closure, not fields, which lets V8 compile their addresses into the loops. */
function createFinder(room: number): PathFinder {
  // Indexed by place in breadth-first order, with one more entry for the end.
  const nodeAt = new Int32Array(room);
  const firstChild = new Int32Array(room);
  const leavesBefore = new Int32Array(room);
  /** Just past the last sibling that is within the width. */
  const windowEnd = new Int32Array(room);
  /** The paths whose left branch is this node or an earlier one. */
  const pathsThrough = new Float64Array(room);

  /** The leaves in breadth-first order. */
  const leaves = new Int32Array(room);
  // For the window last measured, by level: how many leaves lie at it or above, and where its slice starts.
  const leavesWithin = new Int32Array(room);
  const sliceStart = new Int32Array(room);

  let contexts: Int32Array = new Int32Array(0);
  let ranks = new Float64Array(0);
  let parent: Int32Array = new Int32Array(0);
  /** The most levels that the two leaves together may lie below their branches. */
  let levelBudget = 0;
  let total = 0;

  function load(tree: Tree, limits: PathLimits): number {
    const { nodeCount } = tree;
    parent = tree.parent;
    levelBudget = Math.min(limits.length ?? nodeCount, nodeCount) - 3;
    orderByBreadth(tree, Math.min(limits.width ?? nodeCount, nodeCount));
    let sum = 0;
    for (let branch = 1; branch < nodeCount && levelBudget >= 0; branch++) {
      if (windowEnd[branch] > branch + 1) sum += countThrough(branch, levelBudget | 0);
      pathsThrough[branch] = sum;
    }
    return (total = sum);
  }

  function list(cap: number | null, random: Random): Int32Array {
    const count = Math.min(total, cap ?? Infinity) | 0;
    contexts = withRoom(contexts, 3 * count);
    if (ranks.length <= count) ranks = new Float64Array(count + 1024);
    if (count < total) chooseAscending(ranks.subarray(0, count), total, random);
    else for (let rank = 0; rank < count; rank++) ranks[rank] = rank;
    ranks[count] = Infinity;
    for (let branch = 1, listed = 0; listed < count; branch++) {
      if (ranks[listed] < pathsThrough[branch]) listed = listThrough(branch, levelBudget | 0, listed, ranks, contexts);
    }
    return contexts.subarray(0, 3 * count);
  }

  function orderByBreadth({ size, nodeCount }: Tree, width: number): void {
    let queued = 1;
    let leafCount = 0;
    for (let place = 0; place < nodeCount; place++) {
      const node = nodeAt[place];
      const first = queued;
      firstChild[place] = first;
      leavesBefore[place] = leafCount;
      const end = node + size[node];
      if (end === node + 1) leaves[leafCount++] = node;
      for (let child = node + 1; child < end; child += size[child]) nodeAt[queued++] = child;
      for (let child = first; child < queued; child++) windowEnd[child] = Math.min(child + 1 + width, queued);
    }
    firstChild[nodeCount] = nodeCount;
    leavesBefore[nodeCount] = leafCount;
  }

  /** Measures the leaves under the siblings right of `branch`, and returns the deepest level measured. */
  function measureWindow(branch: number, levels: number): number {
    let from = branch + 1;
    let to = windowEnd[branch];
    let level = 0;
    for (let within = 0; level <= levels && from < to; level++) {
      sliceStart[level] = leavesBefore[from] - within;
      within += leavesBefore[to] - leavesBefore[from];
      leavesWithin[level] = within;
      from = firstChild[from];
      to = firstChild[to];
    }
    return level - 1;
  }

  function countThrough(branch: number, levels: number): number {
    const deepest = measureWindow(branch, levels);
    let count = 0;
    for (let from = branch, to = branch + 1, budget = levels; budget >= 0 && from < to; budget--) {
      count += (leavesBefore[to] - leavesBefore[from]) * leavesWithin[Math.min(budget, deepest)];
      from = firstChild[from];
      to = firstChild[to];
    }
    return count;
  }

  /** Decodes the ranks, from position `listed` on, whose left branch is `branch`. Returns the next position. */
  function listThrough(
    branch: number,
    levels: number,
    listed: number,
    ranks: Float64Array,
    contexts: Int32Array,
  ): number {
    const deepest = measureWindow(branch, levels);
    const top = parent[nodeAt[branch]];
    let firstRank = pathsThrough[branch - 1];
    for (let from = branch, to = branch + 1, budget = levels; budget >= 0 && from < to; budget--) {
      const partners = leavesWithin[Math.min(budget, deepest)];
      const endRank = firstRank + (leavesBefore[to] - leavesBefore[from]) * partners;
      for (; ranks[listed] < endRank; listed++) {
        const offset = ranks[listed] - firstRank;
        const left = (offset / partners) | 0;
        const right = (offset - left * partners) | 0;
        let level = 0;
        while (leavesWithin[level] <= right) level++;
        contexts[3 * listed] = leaves[leavesBefore[from] + left];
        contexts[3 * listed + 1] = top;
        contexts[3 * listed + 2] = leaves[sliceStart[level] + right];
      }
      firstRank = endRank;
      from = firstChild[from];
      to = firstChild[to];
    }
    return listed;
  }

  return { load, list };
}
