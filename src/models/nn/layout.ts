/** A batch has a row, or slot, for each context, node or word. Those of a sample follow those of the sample before it. */
export interface BatchLayout {
  /** Each sample's number of items, descending. */
  readonly sizes: readonly number[];
  /** Each sample's first slot. */
  readonly starts: readonly number[];
  readonly slots: number;
}

export function layOut(sizes: readonly number[]): BatchLayout {
  let slots = 0;
  const starts = sizes.map((size) => (slots += size) - size);
  return { sizes, starts, slots };
}

/** For each slot, its sample. */
export function ownersOf(sizes: readonly number[]): Int32Array {
  const { starts, slots } = layOut(sizes);
  const owners = new Int32Array(slots);
  sizes.forEach((size, sample) => owners.fill(sample, starts[sample], starts[sample] + size));
  return owners;
}

/** The distinct ones of some numbers below `bound`, in the order of first use, and each number's place among them. */
export function distinctOf(numbers: Int32Array, bound: number): { distinct: Int32Array; places: Int32Array } {
  const [placeOf, distinct, places] = [
    new Int32Array(bound),
    new Int32Array(numbers.length),
    new Int32Array(numbers.length),
  ];
  let count = 0;
  for (let at = 0; at < numbers.length; at++) {
    const number = numbers[at];
    if (placeOf[number] === 0) distinct[(placeOf[number] = ++count) - 1] = number;
    places[at] = placeOf[number] - 1;
  }
  return { distinct: distinct.subarray(0, count), places };
}
