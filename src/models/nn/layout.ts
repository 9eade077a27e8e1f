// Attention needs a batch's contexts or nodes in rectangles. Padding them all to the largest sample would waste most of
// the work, so the samples are sorted by size and cut into a few groups, each padded to its own largest.

/** Samples `first` up to `first + count`, each with `width` slots. */
export interface PaddingGroup {
  readonly first: number;
  readonly count: number;
  readonly width: number;
}

export interface BatchLayout {
  /** Each sample's number of items, descending. */
  readonly sizes: readonly number[];
  /** Each sample's first slot. */
  readonly starts: readonly number[];
  readonly groups: readonly PaddingGroup[];
  readonly slots: number;
}

// A group's own kernel calls take about as long as this many slots do.
const SLOTS_A_GROUP_COSTS = 400;

/** Finds the grouping that costs least, by dynamic programming. `sizes` must descend. */
export function layOut(sizes: readonly number[]): BatchLayout {
  const costFrom = new Float64Array(sizes.length + 1);
  const endOfGroup = new Int32Array(sizes.length);
  for (let first = sizes.length - 1; first >= 0; first--) {
    costFrom[first] = Infinity;
    for (let end = first + 1; end <= sizes.length; end++) {
      const cost = SLOTS_A_GROUP_COSTS + (end - first) * sizes[first] + costFrom[end];
      if (cost < costFrom[first]) [costFrom[first], endOfGroup[first]] = [cost, end];
    }
  }

  const groups: PaddingGroup[] = [];
  const starts: number[] = [];
  let slots = 0;
  for (let first = 0; first < sizes.length; first = endOfGroup[first]) {
    groups.push({ first, count: endOfGroup[first] - first, width: sizes[first] });
    for (let sample = first; sample < endOfGroup[first]; sample++, slots += sizes[first]) starts.push(slots);
  }
  return { sizes, starts, groups, slots };
}
