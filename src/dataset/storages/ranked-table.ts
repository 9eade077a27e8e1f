import { ByteTable } from "../../core/byte-table.js";
import { withRoom, numbersWhere, sortedByKey } from "../../core/int-arrays.js";

const MOST = 2 ** 31 - 1;

/** A vocabulary whose entries get their final ids at the end, by how often they occur. */
export class RankedTable extends ByteTable {
  private frequencies: Int32Array = new Int32Array(1024);

  /** Adds each of `amounts` to the frequency of the entry in the same place of `ids`. */
  addUses(ids: Int32Array, amounts: Int32Array): void {
    const counts = (this.frequencies = withRoom(this.frequencies, this.count));
    for (let at = 0; at < ids.length; at++) counts[ids[at]] = Math.min(counts[ids[at]] + amounts[at], MOST);
  }

  /** The ids, the most frequent first. Under a limit, those never used are left out. It frees the frequencies. */
  rank(limit: number | null): Int32Array {
    const counts = withRoom(this.frequencies, this.count);
    this.frequencies = new Int32Array();
    const candidates = numbersWhere(this.count, (id) => limit === null || counts[id] > 0);
    const ranked = sortedByKey(candidates, (id) => MOST - counts[id]);
    return limit === null ? ranked : ranked.slice(0, limit);
  }

  /** Maps the other way: each id to its rank from 1, or to 0 if it has none. */
  ranksOf(ranked: Int32Array): Int32Array {
    const ranks = new Int32Array(this.count);
    for (let place = 0; place < ranked.length; place++) ranks[ranked[place]] = place + 1;
    return ranks;
  }
}
