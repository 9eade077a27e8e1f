// Counts shared n-grams without making a string for any of them. The reference's n-grams form a trie, held in one hash
// table: an n-gram is a slot, keyed by the slot of the n-gram one shorter and by its last symbol. The prediction walks
// the trie from each position, and stops at the first n-gram that the reference lacks.

const FREE = 0;
const ROOT = -1;

// A slot is three numbers. The first is its parent's slot plus 2, so that neither the root nor slot 0 looks free.
const PARENT = 0;
const SYMBOL = 1;
const UNMATCHED = 2;
const SLOT_SIZE = 3;

let table = new Int32Array(SLOT_SIZE * 1024);

/**
 * Adds to `matches[n - 1]` the n-grams of the prediction that are in a reference, each at most as often as the one
 * that has it most.
 */
export function addNgramMatches(
  prediction: ArrayLike<number>,
  references: readonly ArrayLike<number>[],
  matches: number[] | Float64Array,
  orders = matches.length,
): void {
  // The table stays under half full.
  const bits = 33 - Math.clz32(references.reduce((sum, { length }) => sum + length, 0) * orders);
  const size = SLOT_SIZE << bits;
  if (size > table.length) table = new Int32Array(size);
  else table.fill(FREE, 0, size);
  const slots = table;

  for (let at = 0; at < references.length; at++) {
    // What a further reference shares with the earlier ones is taken out first, which leaves the greater count.
    if (at > 0) match(slots, bits, references[at], orders, new Float64Array(orders));
    add(slots, bits, references[at], orders);
  }
  match(slots, bits, prediction, orders, matches);
}

function add(slots: Int32Array, bits: number, reference: ArrayLike<number>, orders: number): void {
  for (let start = 0; start < reference.length; start++) {
    const end = Math.min(start + orders, reference.length);
    for (let at = start, parent = ROOT; at < end; at++) {
      const slot = findSlot(slots, bits, parent, reference[at]);
      slots[slot + PARENT] = parent + 2;
      slots[slot + SYMBOL] = reference[at];
      slots[slot + UNMATCHED]++;
      parent = slot;
    }
  }
}

function match(
  slots: Int32Array,
  bits: number,
  prediction: ArrayLike<number>,
  orders: number,
  matches: number[] | Float64Array,
): void {
  for (let start = 0; start < prediction.length; start++) {
    const end = Math.min(start + orders, prediction.length);
    for (let at = start, parent = ROOT; at < end; at++) {
      const slot = findSlot(slots, bits, parent, prediction[at]);
      if (slots[slot + PARENT] === FREE) break;
      if (slots[slot + UNMATCHED] > 0) {
        slots[slot + UNMATCHED]--;
        matches[at - start]++;
      }
      parent = slot;
    }
  }
}

/** Where the n-gram is, or the free slot where it belongs. */
function findSlot(slots: Int32Array, bits: number, parent: number, symbol: number): number {
  const last = (1 << bits) - 1;
  const hash = Math.imul(Math.imul(parent, 0x85ebca6b) ^ symbol, 0x9e3779b1) >>> (32 - bits);
  for (let index = hash; ; index = (index + 1) & last) {
    const slot = index * SLOT_SIZE;
    const stored = slots[slot + PARENT];
    if (stored === FREE || (stored === parent + 2 && slots[slot + SYMBOL] === symbol)) return slot;
  }
}
