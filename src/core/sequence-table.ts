import { doubledSlots, withRoom } from "./int-arrays.js";

/** The contents of a SequenceTable: sequence N is `items[bounds[N]]` up to `items[bounds[N + 1]]`. */
export interface Sequences {
  readonly items: Int32Array;
  readonly bounds: Int32Array;
}

/**
 * Numbers sequences of integers from 0, in the order of first use. Unlike a Map it needs no string for a key, and
 * does not stop at 16 million entries.
 */
export class SequenceTable {
  count = 0;
  // These start tiny: V8 discards the code it has compiled when a field changes for the first time.
  private items: Int32Array = new Int32Array(16);
  private bounds: Int32Array = new Int32Array(4);
  /** Open addressing, two cells a slot: the hash, and the id plus one. */
  private slots: Int32Array = new Int32Array(8);

  intern(sequence: Int32Array, length: number): number {
    let hash = length;
    for (let at = 0; at < length; at++) hash = Math.imul(hash ^ sequence[at], 0x01000193);
    hash ^= hash >>> 15;

    const { slots } = this;
    const mask = slots.length - 2;
    let slot = (hash << 1) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] === hash && this.holds(slots[slot + 1] - 1, sequence, length)) return slots[slot + 1] - 1;
    }
    slots[slot] = hash;
    slots[slot + 1] = this.count + 1;
    return this.add(sequence, length);
  }

  get(id: number): Int32Array {
    return this.items.subarray(this.bounds[id], this.bounds[id + 1]);
  }

  copy(): Sequences {
    return { items: this.items.slice(0, this.bounds[this.count]), bounds: this.bounds.slice(0, this.count + 1) };
  }

  private holds(id: number, sequence: Int32Array, length: number): boolean {
    const { items } = this;
    const from = this.bounds[id];
    if (this.bounds[id + 1] - from !== length) return false;
    for (let at = 0; at < length; at++) if (items[from + at] !== sequence[at]) return false;
    return true;
  }

  private add(sequence: Int32Array, length: number): number {
    const id = this.count++;
    const from = this.bounds[id];
    const items = (this.items = withRoom(this.items, from + length));
    for (let at = 0; at < length; at++) items[from + at] = sequence[at];
    this.bounds = withRoom(this.bounds, id + 2);
    this.bounds[id + 1] = from + length;
    if (this.count * 4 > this.slots.length) this.slots = doubledSlots(this.slots);
    return id;
  }
}
