import { numbersWhere, sortedByKey, withRoom } from "../../core/int-arrays.js";

const MOST = 2 ** 31 - 1;

/** How often each number occurs. */
export class Frequencies {
  private counts: Int32Array = new Int32Array(1024);

  /** Adds each of `amounts` to the count of the number in the same place of `ids`. */
  add(ids: Int32Array, amounts: Int32Array, total: number): void {
    const counts = (this.counts = withRoom(this.counts, total));
    for (let at = 0; at < ids.length; at++) counts[ids[at]] = Math.min(counts[ids[at]] + amounts[at], MOST);
  }

  /** The numbers below `total`, the most frequent first. Under a limit, those that never occur are left out. */
  rank(total: number, limit: number | null): Int32Array {
    const counts = withRoom(this.counts, total);
    const candidates = numbersWhere(total, (id) => limit === null || counts[id] > 0);
    const ranked = sortedByKey(candidates, (id) => MOST - counts[id]);
    return limit === null ? ranked : ranked.slice(0, limit);
  }
}

/** Maps the other way: each number below `total` to its rank from 1, or to 0 if it has none. */
export function ranksOf(ranked: Int32Array, total: number): Int32Array {
  const ranks = new Int32Array(total);
  for (let place = 0; place < ranked.length; place++) ranks[ranked[place]] = place + 1;
  return ranks;
}
