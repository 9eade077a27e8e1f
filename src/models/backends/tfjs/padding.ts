// A batched product needs rectangles. Padding all samples to the largest would waste most of the work, so they are
// sorted by size and cut into a few groups, each padded to its own largest.

// A group's own kernel calls take about as long as this many keys do.
const KEYS_A_GROUP_COSTS = 400;

/** The grouping of these samples that costs least, by dynamic programming. */
export function paddingGroups(samples: readonly number[], keys: readonly number[]): number[][] {
  const sorted = samples.toSorted((one, other) => keys[other] - keys[one]);
  const costFrom = new Float64Array(sorted.length + 1);
  const endOfGroup = new Int32Array(sorted.length);
  for (let first = sorted.length - 1; first >= 0; first--) {
    costFrom[first] = Infinity;
    for (let end = first + 1; end <= sorted.length; end++) {
      const cost = KEYS_A_GROUP_COSTS + (end - first) * keys[sorted[first]] + costFrom[end];
      if (cost < costFrom[first]) [costFrom[first], endOfGroup[first]] = [cost, end];
    }
  }
  const groups: number[][] = [];
  for (let first = 0; first < sorted.length; first = endOfGroup[first])
    groups.push(sorted.slice(first, endOfGroup[first]));
  return groups;
}
