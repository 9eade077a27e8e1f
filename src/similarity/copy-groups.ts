import { firstOfSameTokens } from "./copy-finder.js";
import { NearIndex } from "./near-index.js";
import type { NearOptions } from "./near-test.js";
import type { Sketches } from "./sketch.js";
import { findVersions, type ClassedRows } from "./versions.js";

/** Numbered items, such as rows, in groups that copies join: a union-find. A group is named by its first item. */
export class CopyGroups {
  private readonly parents: Int32Array;

  constructor(items: number) {
    this.parents = new Int32Array(items).map((_, item) => item);
  }

  groupOf(item: number): number {
    const { parents } = this;
    while (parents[item] !== item) {
      parents[item] = parents[parents[item]];
      item = parents[item];
    }
    return item;
  }

  /**
   * Joins the items of every two sketches that are copies, so a chain of near copies is one group although its ends
   * differ. A sketch leaves the index once it is reached, so a thousand similar ones are not half a million pairs.
   */
  joinCopies(sketches: Sketches, near: NearOptions | null, itemOf = (sketch: number): number => sketch): void {
    const first = firstOfSameTokens(sketches);
    first.forEach((same, sketch) => this.join(itemOf(same), itemOf(sketch)));
    if (!near) return;
    const index = new NearIndex(sketches, near, (sketch) => first[sketch] === sketch);
    for (let sketch = 0; sketch < sketches.count; sketch++) index.add(sketch);
    for (let seed = 0; seed < sketches.count; seed++) {
      const waiting = index.remove(seed) ? [seed] : [];
      while (waiting.length > 0) {
        for (const copy of index.take(waiting.pop() as number)) {
          this.join(itemOf(seed), itemOf(copy));
          waiting.push(copy);
        }
      }
    }
  }

  joinVersions(rows: ClassedRows, itemOf = (row: number): number => row): void {
    for (const [one, other] of findVersions(rows)) this.join(itemOf(one), itemOf(other));
  }

  join(one: number, other: number): void {
    const [first, second] = [this.groupOf(one), this.groupOf(other)];
    this.parents[Math.max(first, second)] = Math.min(first, second);
  }
}
