// A rule is asked about each of a file's sites, so it must not walk a subtree or the ancestors: in a long or deeply
// nested file that takes quadratic time. It collects the nodes that matter once, and asks this set.
import { firstWhere } from "../core/first-where.js";
import type { TreeNode } from "../tree/tree.js";

export class NodeSet {
  private nearest?: Int32Array;

  /** In source order, and of one tree. */
  constructor(readonly nodes: readonly TreeNode[]) {}

  /** Whether it has a node whose index is at least `from`, and less than `until`. */
  hasBetween(from: number, until: number): boolean {
    return this.placeOf(from) < this.placeOf(until);
  }

  has({ index }: TreeNode): boolean {
    return this.hasBetween(index, index + 1);
  }

  /** Whether it has `node`, or a node below it. */
  hasIn({ tree, index }: TreeNode): boolean {
    return this.hasBetween(index, index + tree.size[index]);
  }

  /** The nearest ancestor of `node` that it has. The first call takes a pass over the tree. */
  around({ tree, index }: TreeNode): TreeNode | undefined {
    if (this.nodes.length === 0 || index === 0) return undefined;
    if (!this.nearest) {
      const nearest = (this.nearest = new Int32Array(tree.nodeCount).fill(-1));
      for (const own of this.nodes) nearest[own.index] = own.index;
      for (let node = 1; node < tree.nodeCount; node++)
        if (nearest[node] < 0) nearest[node] = nearest[tree.parent[node]];
    }
    const found = this.nearest[tree.parent[index]];
    return found < 0 ? undefined : tree.node(found);
  }

  private placeOf(node: number): number {
    return firstWhere(this.nodes, ({ index }) => index >= node);
  }
}
