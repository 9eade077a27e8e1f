import { numbersWhere, sortedByKey } from "../core/int-arrays.js";
import { firstOfSameTokens } from "./copy-finder.js";
import { NearIndex } from "./near-index.js";
import type { NearOptions } from "./near-test.js";
import type { Sketches } from "./sketch.js";

export const NO_NAME = -1;
// More rows than this with one name, such as `main`, are unrelated functions.
const MOST_VERSIONS = 8;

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

  /**
   * Joins the items that have one rare name and differ in class, as a function before and after a fix does. A fix can
   * change too much of a short function for the two to be near copies. Each list has a key for each item.
   */
  joinVersions(names: Int32Array, classes: Int32Array): void {
    const named = numbersWhere(this.parents.length, (item) => names[item] !== NO_NAME);
    const order = sortedByKey(named, (item) => names[item]);
    for (let from = 0, to = 0; from < order.length; from = to) {
      while (to < order.length && names[order[to]] === names[order[from]]) to++;
      const versions = order.subarray(from, to);
      if (versions.length <= MOST_VERSIONS && versions.some((item) => classes[item] !== classes[versions[0]]))
        for (const item of versions) this.join(versions[0], item);
    }
  }

  private join(one: number, other: number): void {
    const [first, second] = [this.groupOf(one), this.groupOf(other)];
    this.parents[Math.max(first, second)] = Math.min(first, second);
  }
}
