/** `array` if it has room for `length` numbers, else a longer copy padded with zeros. */
export function withRoom(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const longer = new Int32Array(Math.max(length, array.length * 2));
  longer.set(array);
  return longer;
}

const DIGIT_BITS = 11;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;

/**
 * Sorts `items` by their keys, which are from 0 to 2 ** 31 - 1. Ties keep their order. It is a radix sort, since V8 moves
 * a typed array onto its heap, twice, to sort it with a comparator. It may reuse the memory of `items`.
 */
export function sortedByKey(items: Int32Array, keyOf: (item: number) => number): Int32Array {
  let sorted: Int32Array = new Int32Array(items.length);
  for (let shift = 0; shift < 31; shift += DIGIT_BITS) {
    const starts = new Int32Array(DIGIT_MASK + 2);
    for (let at = 0; at < items.length; at++) starts[((keyOf(items[at]) >> shift) & DIGIT_MASK) + 1]++;
    for (let digit = 1; digit < starts.length; digit++) starts[digit] += starts[digit - 1];
    for (let at = 0; at < items.length; at++) sorted[starts[(keyOf(items[at]) >> shift) & DIGIT_MASK]++] = items[at];
    [items, sorted] = [sorted, items];
  }
  return items;
}

const MOST_TO_INSERT = 32;

/** Sorts in place, ascending. A short list is sorted by insertion, since `sort` takes longer than that to start. */
export function sortNumbers(numbers: number[]): number[] {
  if (numbers.length > MOST_TO_INSERT) return numbers.sort((one, other) => one - other);
  for (let next = 1; next < numbers.length; next++) {
    const number = numbers[next];
    let at = next;
    for (; at > 0 && numbers[at - 1] > number; at--) numbers[at] = numbers[at - 1];
    numbers[at] = number;
  }
  return numbers;
}

/** The numbers below `count` that pass. A typed array's own `filter` collects them on the heap. */
export function numbersWhere(count: number, passes: (number: number) => boolean): Int32Array {
  const numbers = new Int32Array(count);
  let length = 0;
  for (let number = 0; number < count; number++) if (passes(number)) numbers[length++] = number;
  return numbers.subarray(0, length);
}

/** Rehashes an open-addressing table into one of twice the size. A slot is two cells: a hash, and an id plus one. */
export function doubledSlots(old: Int32Array): Int32Array {
  const slots = new Int32Array(old.length * 2);
  const mask = slots.length - 2;
  for (let from = 0; from < old.length; from += 2) {
    if (old[from + 1] === 0) continue;
    let slot = (old[from] << 1) & mask;
    while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
    slots[slot] = old[from];
    slots[slot + 1] = old[from + 1];
  }
  return slots;
}

/** How many of `ascending` are below `limit`, or with `orEqual` not above it, by binary search. */
export function countBelow(ascending: ArrayLike<number>, limit: number, orEqual = false): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (orEqual ? ascending[middle] <= limit : ascending[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
