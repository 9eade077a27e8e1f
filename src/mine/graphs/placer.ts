// Finds a stretch of the text in any parser's tree. Parsers differ on whether a statement has its `;`, and
// compression joins a node with its only child.
import { countBelow } from "../../core/int-arrays.js";
import type { Tree } from "../../tree/tree.js";

export class Placer {
  /** The nodes by their start, where that is not their own order. */
  private readonly order: Int32Array | undefined;
  private readonly starts: Int32Array;

  constructor(private readonly tree: Tree) {
    const { start } = tree;
    let node = 1;
    while (node < start.length && start[node - 1] <= start[node]) node++;
    this.order =
      node < start.length ? Int32Array.from(start.keys()).sort((one, other) => start[one] - start[other]) : undefined;
    this.starts = this.order?.map((own) => start[own]) ?? start;
  }

  /** The deepest node that holds it. */
  name(from: number, to: number): number {
    const { start, end, parent } = this.tree;
    let at = countBelow(this.starts, from, true) - 1;
    // A node with no place, such as an implicit `this`, may stand where the name starts.
    while (at > 0 && this.starts[at - 1] === from && end[this.nodeAt(at)] < to) at--;
    let node = this.nodeAt(Math.max(at, 0));
    while (node > 0 && (start[node] > from || end[node] < to)) node = parent[node];
    return node;
  }

  /** The node that fits it best. Of equals, that of this type, or else the outermost. */
  step(from: number, to: number, type: string): number {
    const { starts } = this;
    const first = countBelow(starts, from);
    let best = 0;
    let bestFit = 0;
    for (let at = first; at < starts.length && starts[at] === starts[first]; at++) {
      const fit = this.fit(this.nodeAt(at), from, to, type);
      if (fit > bestFit) {
        best = this.nodeAt(at);
        bestFit = fit;
      }
    }
    if (bestFit >= 1) return best;
    const around = this.name(from, to);
    return this.fit(around, from, to, type) > bestFit ? around : best;
  }

  /** How much the node and the stretch overlap, up to 1. It is 2 if the type is the same too, and 0 for the root. */
  private fit(node: number, from: number, to: number, type: string): number {
    if (node === 0) return 0;
    const start = this.tree.start[node];
    const end = this.tree.end[node];
    const overlap = (Math.min(to, end) - Math.max(from, start)) / (Math.max(to, end) - Math.min(from, start));
    return overlap === 1 && this.tree.typeOf(node) === type ? 2 : overlap;
  }

  private nodeAt(at: number): number {
    return this.order ? this.order[at] : at;
  }
}
