import { ByteWriter } from "./bytes.js";
import { doubledSlots } from "./int-arrays.js";

/** Some entries of a ByteTable, one after another. */
export interface ByteEntries {
  readonly bytes: Uint8Array;
  readonly lengths: Int32Array;
}

/** Entry N of a block is `bytes[bounds[N]]` up to `bytes[bounds[N + 1]]`. */
interface Block {
  bytes: Buffer;
  readonly bounds: Uint32Array;
}

const BLOCK_BITS = 12;
const LAST_PLACE = (1 << BLOCK_BITS) - 1;
const PART_BITS = 6;
const FULLEST = 0.75;

const GROUP = 128;
const hashes = new Int32Array(GROUP);
const likelyIds = new Int32Array(GROUP);
const fetched = new Uint32Array(GROUP);

/**
 * Numbers strings of bytes from 0, in the order of first use, for the vocabulary of a whole corpus. An entry takes its
 * own bytes and 15 to 26 more, all outside V8's heap. The entries lie in blocks and the hash table is in parts, so
 * nothing large is ever copied in order to grow, and no offset outgrows 32 bits.
 */
export class ByteTable {
  count = 0;
  private readonly blocks: Block[] = [];
  /** Holds the bytes of the last block. */
  private readonly open = new ByteWriter();
  /** By the top bits of a hash. Open addressing, two cells a slot: the hash, and the id plus one. */
  private readonly parts: Int32Array[] = Array.from({ length: 1 << PART_BITS }, () => new Int32Array(8));
  private readonly partCounts = new Int32Array(1 << PART_BITS);
  private savedCount = 0;

  intern(bytes: Uint8Array, from: number, to: number, hash = hashOf(bytes, from, to)): number {
    const part = hash >>> (32 - PART_BITS);
    const slots = this.parts[part];
    let slot = slotOf(slots, hash, hash << 1);
    for (; slots[slot + 1] !== 0; slot = slotOf(slots, hash, slot + 2)) {
      if (this.holds(slots[slot + 1] - 1, bytes, from, to)) return slots[slot + 1] - 1;
    }
    slots[slot] = hash;
    slots[slot + 1] = this.count + 1;
    if (++this.partCounts[part] > (FULLEST * slots.length) / 2) this.parts[part] = doubledSlots(slots);
    return this.add(bytes, from, to);
  }

  /** Returns the id of each entry. It is faster than calling `intern` for each, once the table outgrows the processor's cache. */
  internAll({ bytes, lengths }: ByteEntries): Int32Array {
    const ids = new Int32Array(lengths.length);
    for (let first = 0, from = 0; first < ids.length; first += GROUP) {
      const count = Math.min(GROUP, ids.length - first);
      for (let at = 0, start = from; at < count; at++) {
        hashes[at] = hashOf(bytes, start, (start += lengths[first + at]));
      }
      this.prefetch(count);
      for (let at = 0; at < count; at++) {
        ids[first + at] = this.intern(bytes, from, (from += lengths[first + at]), hashes[at]);
      }
    }
    return ids;
  }

  /** Appends an entry to `out`. */
  copy(id: number, out: ByteWriter): void {
    const { bytes, bounds } = this.blocks[id >> BLOCK_BITS];
    const place = id & LAST_PLACE;
    out.part(bytes, bounds[place], bounds[place + 1]);
  }

  /** The entries that are new since the last call. */
  save(): ByteEntries {
    const out = new ByteWriter();
    const lengths = new Int32Array(this.count - this.savedCount);
    for (let at = 0; at < lengths.length; at++) {
      const start = out.length;
      this.copy(this.savedCount++, out);
      lengths[at] = out.length - start;
    }
    return { bytes: out.drain(), lengths };
  }

  restore(entries: ByteEntries): void {
    this.internAll(entries);
    this.savedCount = this.count;
  }

  /**
   * A look-up waits for memory three times: for a slot, for bounds and for bytes. This reads those of a group ahead, in
   * loops whose reads do not depend on one another, so that the waits overlap. It changes no result.
   */
  private prefetch(count: number): void {
    const { parts, blocks } = this;
    if (this.count === 0) return;
    for (let at = 0; at < count; at++) {
      const slots = parts[hashes[at] >>> (32 - PART_BITS)];
      fetched[at] = slots[(hashes[at] << 1) & (slots.length - 2)];
    }
    for (let at = 0; at < count; at++) {
      const slots = parts[hashes[at] >>> (32 - PART_BITS)];
      likelyIds[at] = Math.max(slots[slotOf(slots, hashes[at], hashes[at] << 1) + 1] - 1, 0);
    }
    for (let at = 0; at < count; at++)
      fetched[at] = blocks[likelyIds[at] >> BLOCK_BITS].bounds[likelyIds[at] & LAST_PLACE];
    for (let at = 0; at < count; at++) fetched[at] = blocks[likelyIds[at] >> BLOCK_BITS].bytes[fetched[at]];
  }

  private holds(id: number, other: Uint8Array, from: number, to: number): boolean {
    const { bytes, bounds } = this.blocks[id >> BLOCK_BITS];
    const place = id & LAST_PLACE;
    let own = bounds[place];
    if (bounds[place + 1] - own !== to - from) return false;
    for (let at = from; at < to; at++) if (bytes[own++] !== other[at]) return false;
    return true;
  }

  private add(bytes: Uint8Array, from: number, to: number): number {
    const { open, blocks } = this;
    const place = this.count & LAST_PLACE;
    if (place === 0) blocks.push({ bytes: open.bytes, bounds: new Uint32Array(LAST_PLACE + 2) });
    const block = blocks[blocks.length - 1];
    open.part(bytes, from, to);
    block.bounds[place + 1] = open.length;
    block.bytes = place === LAST_PLACE ? Buffer.from(open.drain()) : open.bytes;
    return this.count++;
  }
}

function hashOf(bytes: Uint8Array, from: number, to: number): number {
  let hash = to - from;
  for (let at = from; at < to; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x21f0aaad);
  return hash ^ (hash >>> 15);
}

/** The first slot from `from` on that is free or has this hash. */
function slotOf(slots: Int32Array, hash: number, from: number): number {
  const mask = slots.length - 2;
  let slot = from & mask;
  while (slots[slot] !== hash && slots[slot + 1] !== 0) slot = (slot + 2) & mask;
  return slot;
}
