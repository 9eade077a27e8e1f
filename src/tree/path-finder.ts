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

/** Holds its working arrays from one tree to the next. Call `load`, then `list`. */
export class PathFinder {
  /** After `list`: three nodes a context, its left leaf, its top and its right leaf. */
  contexts: Int32Array = new Int32Array(0);

  // Indexed by place in breadth-first order, with one more entry for the end.
  private nodeAt: Int32Array = new Int32Array(0);
  private firstChild: Int32Array = new Int32Array(0);
  private leavesBefore: Int32Array = new Int32Array(0);
  /** Just past the last sibling that is within the width. */
  private windowEnd: Int32Array = new Int32Array(0);
  /** The paths whose left branch is this node or an earlier one. */
  private pathsThrough = new Float64Array(0);

  /** The leaves in breadth-first order. */
  private leaves: Int32Array = new Int32Array(0);
  // For the window last measured, by level: how many leaves lie at it or above, and where its slice starts.
  private leavesWithin: Int32Array = new Int32Array(0);
  private sliceStart: Int32Array = new Int32Array(0);

  private ranks = new Float64Array(0);
  private parent: Int32Array = new Int32Array(0);
  /** The most levels that the two leaves together may lie below their branches. */
  private levelBudget = 0;
  private total = 0;

  /** Returns the number of path contexts in the tree. */
  load(tree: Tree, limits: PathLimits): number {
    const { nodeCount } = tree;
    if (this.nodeAt.length <= nodeCount) this.allocate(2 * nodeCount);
    this.parent = tree.parent;
    this.levelBudget = Math.min(limits.length ?? nodeCount, nodeCount) - 3;
    this.orderByBreadth(tree, Math.min(limits.width ?? nodeCount, nodeCount));

    const { windowEnd, pathsThrough } = this;
    let total = 0;
    for (let branch = 1; branch < nodeCount && this.levelBudget >= 0; branch++) {
      if (windowEnd[branch] > branch + 1) total += this.countThrough(branch);
      pathsThrough[branch] = total;
    }
    return (this.total = total);
  }

  /** Puts all contexts, or a uniform sample of `cap`, in `contexts`, and returns how many. */
  list(cap: number | null, random: Random): number {
    const count = Math.min(this.total, cap ?? Infinity) | 0;
    this.contexts = withRoom(this.contexts, 3 * count);
    if (this.ranks.length <= count) this.ranks = new Float64Array(count + 1024);
    const { ranks, pathsThrough } = this;
    if (count < this.total) chooseAscending(ranks.subarray(0, count), this.total, random);
    else for (let rank = 0; rank < count; rank++) ranks[rank] = rank;
    ranks[count] = Infinity;

    for (let branch = 1, listed = 0; listed < count; branch++) {
      if (ranks[listed] < pathsThrough[branch]) listed = this.listThrough(branch, listed);
    }
    return count;
  }

  private allocate(room: number): void {
    this.nodeAt = new Int32Array(room);
    this.firstChild = new Int32Array(room);
    this.leavesBefore = new Int32Array(room);
    this.windowEnd = new Int32Array(room);
    this.pathsThrough = new Float64Array(room);
    this.leaves = new Int32Array(room);
    this.leavesWithin = new Int32Array(room);
    this.sliceStart = new Int32Array(room);
  }

  private orderByBreadth({ size, nodeCount }: Tree, width: number): void {
    const { nodeAt, firstChild, leavesBefore, windowEnd, leaves } = this;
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
  private measureWindow(branch: number): number {
    const { firstChild, leavesBefore, leavesWithin, sliceStart, levelBudget } = this;
    let from = branch + 1;
    let to = this.windowEnd[branch];
    let level = 0;
    for (let within = 0; level <= levelBudget && from < to; level++) {
      sliceStart[level] = leavesBefore[from] - within;
      within += leavesBefore[to] - leavesBefore[from];
      leavesWithin[level] = within;
      from = firstChild[from];
      to = firstChild[to];
    }
    return level - 1;
  }

  private countThrough(branch: number): number {
    const { firstChild, leavesBefore, leavesWithin } = this;
    const deepest = this.measureWindow(branch);
    let count = 0;
    for (let from = branch, to = branch + 1, budget = this.levelBudget; budget >= 0 && from < to; budget--) {
      count += (leavesBefore[to] - leavesBefore[from]) * leavesWithin[Math.min(budget, deepest)];
      from = firstChild[from];
      to = firstChild[to];
    }
    return count;
  }

  /** Decodes the ranks, from position `listed` on, whose left branch is `branch`. Returns the next position. */
  private listThrough(branch: number, listed: number): number {
    const { firstChild, leavesBefore, leavesWithin, sliceStart, leaves, ranks, contexts } = this;
    const deepest = this.measureWindow(branch);
    const top = this.parent[this.nodeAt[branch]];
    let firstRank = this.pathsThrough[branch - 1];
    for (let from = branch, to = branch + 1, budget = this.levelBudget; budget >= 0 && from < to; budget--) {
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
}
