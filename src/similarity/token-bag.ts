import { withRoom } from "../core/int-arrays.js";

/** A multiset of tokens, each a hash in two halves, made to be filled again for every sample. */
export class TokenBag {
  /** The distinct tokens in the order of first use, and how often each occurs. */
  tokens: Int32Array = new Int32Array(16);
  checks: Int32Array = new Int32Array(16);
  counts: Int32Array = new Int32Array(16);
  size = 0;
  total = 0;
  /** Open addressing: a position in `tokens`, plus one. */
  private slots: Int32Array = new Int32Array(16);
  private mask = 0;

  /** Empties it, and makes room for `capacity` distinct tokens. */
  reset(capacity: number): void {
    const slotCount = 2 << (32 - Math.clz32(capacity));
    this.slots = withRoom(this.slots, slotCount).fill(0, 0, slotCount);
    this.tokens = withRoom(this.tokens, capacity);
    this.checks = withRoom(this.checks, capacity);
    this.counts = withRoom(this.counts, capacity);
    this.mask = slotCount - 1;
    this.size = 0;
    this.total = 0;
  }

  add(token: number, check: number, count: number): void {
    const slot = this.slotOf(token, check);
    if (this.slots[slot] === 0) {
      this.tokens[this.size] = token;
      this.checks[this.size] = check;
      this.counts[this.size] = 0;
      this.slots[slot] = ++this.size;
    }
    this.counts[this.slots[slot] - 1] += count;
    this.total += count;
  }

  countOf(token: number, check: number): number {
    const place = this.slots[this.slotOf(token, check)];
    return place === 0 ? 0 : this.counts[place - 1];
  }

  private slotOf(token: number, check: number): number {
    const { slots, tokens, checks, mask } = this;
    let slot = token & mask;
    while (slots[slot] !== 0 && (tokens[slots[slot] - 1] !== token || checks[slots[slot] - 1] !== check)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
