import { NearTest, type NearOptions } from "./near-test.js";
import { Prefixes, reach } from "./prefixes.js";
import { HASH_LENGTH, SET_SIZE, SET_START, TOKEN_COUNT, type Sketches } from "./sketch.js";

/*
 * A prefix-filter join, which misses no pair. With every set in the order of rarity, the first token that two similar
 * sets share comes early in both, so a sample is listed under its first few only.
 *
 * Generated code defeats that alone: a thousand getters have a name or two of their own, and then the same tokens. So a
 * token's list is cut into groups by the size of the set and the token's position in it, which together bound the
 * similarity, and a hopeless group is passed over in one step. (MinHash has no such bound. It would make most pairs of
 * those getters candidates.) Within a group, a bitmap of each set turns most samples away before their sketch is read.
 */

// A group: the size of its sets, their reach, and the entries that it has so far.
const SIZE = 0;
const REACH = 1;
const FROM = 2;
const TO = 3;
const GROUP_LENGTH = 4;
// An entry: a sample, and the two halves of its bitmap.
const ENTRY_LENGTH = 3;
const POSITION_LIMIT = 2 ** 26;

/** Laid out for a known list of sketches, but empty until they are added. Add a sample, and search for it, once at most. */
export class NearIndex {
  private readonly prefixes: Prefixes;
  private readonly test: NearTest;
  /** Cell N has the groups from `groupBounds[N]` up to `groupBounds[N + 1]`, by ascending size. */
  private readonly groupBounds: Int32Array;
  private readonly groups: Int32Array;
  private readonly entries: Int32Array;
  /** For each sample, the last one that was compared with it. */
  private readonly comparedWith: Int32Array;
  private readonly isRemoved: Uint8Array;
  private readonly bitmap = new Int32Array(2);
  /** The samples that `bitmap` and `test` hold. */
  private drawn = -1;
  private loaded = -1;

  constructor(
    private readonly sketches: Sketches,
    private readonly near: NearOptions,
    isWanted: (index: number) => boolean,
  ) {
    if (!(near.setSimilarity > 0 && near.setSimilarity <= 1)) {
      throw new RangeError("setSimilarity must be above 0, and at most 1.");
    }
    this.prefixes = new Prefixes(sketches, near.setSimilarity, (index, sketch) => {
      if (sketch.length === HASH_LENGTH) throw new RangeError("This sketch was made for exact copies only.");
      return sketch[TOKEN_COUNT] >= near.minTokens && isWanted(index);
    });
    this.test = new NearTest(near);
    this.groupBounds = new Int32Array(this.prefixes.cellCount + 1);
    // Room for a group an entry, so that it is never copied. Pages that stay unwritten take no memory.
    this.groups = new Int32Array(this.prefixes.bounds[sketches.count] * GROUP_LENGTH);
    this.layOutGroups(this.listShapes());
    this.entries = new Int32Array(this.prefixes.bounds[sketches.count] * ENTRY_LENGTH);
    this.comparedWith = new Int32Array(sketches.count).fill(-1);
    this.isRemoved = new Uint8Array(sketches.count);
  }

  /** The near copies of a sample among those that are in the index, ascending. */
  find(index: number): number[] {
    const { bounds, cells } = this.prefixes;
    const found: number[] = [];
    for (let at = bounds[index]; at < bounds[index + 1]; at++) {
      this.searchCell(index, cells[at], this.reachAt(index, at), found);
    }
    return found.sort((first, second) => first - second);
  }

  /** Finds a sample's near copies and removes them, so that no later search pays for them. */
  take(index: number): number[] {
    const found = this.find(index);
    for (const copy of found) this.remove(copy);
    return found;
  }

  add(index: number): void {
    const { bounds, cells } = this.prefixes;
    for (let at = bounds[index]; at < bounds[index + 1]; at++) this.addEntry(index, cells[at], this.reachAt(index, at));
  }

  /** False if it was removed before. Its entries go when a search next meets them. */
  remove(index: number): boolean {
    const wasThere = this.isRemoved[index] === 0;
    this.isRemoved[index] = 1;
    return wasThere;
  }

  private reachAt(index: number, at: number): number {
    return reach(this.prefixes.setSizes[index], this.prefixes.position(index, at), this.near.setSimilarity);
  }

  private searchCell(index: number, cell: number, largest: number, found: number[]): void {
    const { groups } = this;
    const size = this.prefixes.setSizes[index];
    const end = this.groupBounds[cell + 1];
    for (let group = this.groupBounds[cell]; group < end && groups[group + SIZE] <= largest; group += GROUP_LENGTH) {
      if (size <= groups[group + REACH]) this.searchGroup(index, group, found);
    }
  }

  private searchGroup(index: number, group: number, found: number[]): void {
    const { groups, entries, isRemoved } = this;
    const similarity = this.near.setSimilarity;
    const bothSizes = this.prefixes.setSizes[index] + groups[group + SIZE];
    const mostUnshared = ((bothSizes * (1 - similarity)) / (1 + similarity) + 0.01) | 0;
    this.drawBitmap(index);
    const low = this.bitmap[0];
    const high = this.bitmap[1];
    for (let entry = groups[group + TO] - ENTRY_LENGTH; entry >= groups[group + FROM]; entry -= ENTRY_LENGTH) {
      if (isRemoved[entries[entry]]) {
        const last = (groups[group + TO] -= ENTRY_LENGTH);
        entries.copyWithin(entry, last, last + ENTRY_LENGTH);
        continue;
      }
      if (countBits(entries[entry + 1] ^ low) + countBits(entries[entry + 2] ^ high) > mostUnshared) continue;
      if (this.isNewMatch(index, entries[entry])) found.push(entries[entry]);
    }
  }

  private isNewMatch(index: number, other: number): boolean {
    if (this.comparedWith[other] === index) return false;
    this.comparedWith[other] = index;
    if (this.loaded !== index) this.test.load(this.sketches.get(index));
    this.loaded = index;
    return this.test.isNear(this.sketches.get(other));
  }

  private addEntry(index: number, cell: number, largest: number): void {
    const { groups, entries } = this;
    const size = this.prefixes.setSizes[index];
    let group = this.groupBounds[cell];
    while (groups[group + SIZE] !== size || groups[group + REACH] !== largest) group += GROUP_LENGTH;
    const entry = groups[group + TO];
    groups[group + TO] += ENTRY_LENGTH;
    this.drawBitmap(index);
    entries[entry] = index;
    entries[entry + 1] = this.bitmap[0];
    entries[entry + 2] = this.bitmap[1];
  }

  /** Each token flips one of 64 bits, so two bitmaps differ in no more bits than their sets do in tokens. */
  private drawBitmap(index: number): void {
    if (this.drawn === index) return;
    this.drawn = index;
    const sketch = this.sketches.get(index);
    const { bitmap } = this;
    bitmap[0] = bitmap[1] = 0;
    for (let at = SET_START; at < SET_START + sketch[SET_SIZE]; at++) {
      bitmap[sketch[at] & 1] ^= 1 << ((sketch[at] >> 1) & 31);
    }
  }

  /** The size and position of every entry as one number, ordered by cell. For now, `groupBounds` says where cells start. */
  private listShapes(): Float64Array {
    const { prefixes, groupBounds: starts } = this;
    const { bounds, cells, setSizes } = prefixes;
    const shapes = new Float64Array(bounds[setSizes.length]);
    for (let at = 0; at < shapes.length; at++) starts[cells[at]]++;
    for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    for (let index = 0; index < setSizes.length; index++) {
      for (let at = bounds[index]; at < bounds[index + 1]; at++) {
        shapes[--starts[cells[at]]] = setSizes[index] * POSITION_LIMIT + prefixes.position(index, at);
      }
    }
    return shapes;
  }

  private layOutGroups(shapes: Float64Array): void {
    const { groupBounds, groups } = this;
    let group = 0;
    for (let cell = 0; cell < this.prefixes.cellCount; cell++) {
      const from = groupBounds[cell];
      const to = groupBounds[cell + 1];
      groupBounds[cell] = group;
      if (to - from > 1) shapes.subarray(from, to).sort();
      for (let at = from; at < to; at++) {
        if (at > from && shapes[at] === shapes[at - 1]) continue;
        const size = Math.floor(shapes[at] / POSITION_LIMIT);
        groups[group + SIZE] = size;
        groups[group + REACH] = reach(size, shapes[at] - size * POSITION_LIMIT, this.near.setSimilarity);
        groups[group + FROM] = groups[group + TO] = at * ENTRY_LENGTH;
        group += GROUP_LENGTH;
      }
    }
    groupBounds[this.prefixes.cellCount] = group;
  }
}

function countBits(bits: number): number {
  const pairs = (bits - ((bits >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
