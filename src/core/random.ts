/** A small seeded generator (a Weyl sequence through an integer hash), cheap enough to make one for each sample. */
export class Random {
  /** Whoever has it can draw the same numbers, as the native kernels do. */
  state: number;

  /** `key` picks one of many independent streams of a seed. */
  constructor(seed: number, key = "") {
    let state = scramble(scramble(Math.floor(seed / 2 ** 32)) ^ seed);
    for (let at = 0; at < key.length; at++) state = Math.imul(state ^ key.charCodeAt(at), 0x01000193);
    this.state = scramble(state);
  }

  /** A whole number from 0 to `bound - 1`. */
  below(bound: number): number {
    const high = this.next() >>> 6;
    const low = this.next() >>> 5;
    return Math.floor(((high * 2 ** 27 + low) / 2 ** 53) * bound);
  }

  /** From 0 up to but not including 1. */
  fraction(): number {
    return (this.next() >>> 0) / 2 ** 32;
  }

  /** In place, every order equally likely. */
  shuffle(items: Int32Array): Int32Array {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [items[last], items[other]] = [items[other], items[last]];
    }
    return items;
  }

  private next(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    return scramble(this.state);
  }
}

function scramble(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  value = Math.imul(value ^ (value >>> 15), 0x735a2d97);
  return value ^ (value >>> 15);
}

// A bit for each number, all clear between calls. Up to this size, reading the bits back is faster than sorting.
const taken = new Int32Array(4096);

/** Fills `chosen` with distinct numbers below `population`, ascending, every set equally likely (Floyd's method). */
export function chooseAscending(chosen: Float64Array, population: number, random: Random): void {
  const firstBound = population - chosen.length;
  if (population > taken.length * 32) {
    const seen = new Set<number>();
    for (let bound = firstBound; bound < population; bound++) {
      const drawn = random.below(bound + 1);
      seen.add(seen.has(drawn) ? bound : drawn);
    }
    chosen.set([...seen]);
    chosen.sort();
    return;
  }
  for (let bound = firstBound | 0; bound < population; bound++) {
    const drawn = random.below(bound + 1) | 0;
    const pick = taken[drawn >> 5] & (1 << drawn) ? bound : drawn;
    taken[pick >> 5] |= 1 << pick;
  }
  for (let word = 0, count = 0; count < chosen.length; word++) {
    for (let bits = taken[word]; bits !== 0; bits &= bits - 1) {
      chosen[count++] = word * 32 + 31 - Math.clz32(bits & -bits);
    }
    taken[word] = 0;
  }
}
