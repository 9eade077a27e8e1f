export interface Moments {
  readonly count: number;
  readonly mean: number;
  /** The sum of squared distances from the mean. */
  readonly squares: number;
}

export function momentsOf(values: ArrayLike<number>): Moments {
  const count = values.length;
  // Summing the differences from the first value gives equal values exactly that mean, and no spread.
  const first = values[0];
  let sum = 0;
  for (let at = 0; at < count; at++) sum += values[at] - first;
  const mean = first + sum / count;
  let squares = 0;
  for (let at = 0; at < count; at++) squares += (values[at] - mean) ** 2;
  return { count, mean, squares };
}

/** The pooled standard deviation. For one group it is the sample standard deviation. */
export function pooledDeviation(groups: readonly Moments[]): { deviation: number; df: number } {
  const df = groups.reduce((sum, { count }) => sum + count - 1, 0);
  return { deviation: Math.sqrt(groups.reduce((sum, { squares }) => sum + squares, 0) / df), df };
}

/** Interpolates linearly, as NumPy does by default. */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  const place = share * (sorted.length - 1);
  const below = sorted[Math.floor(place)];
  return below + (place % 1) * (sorted[Math.ceil(place)] - below);
}

/** JSON has no NaN and no infinity. */
export function finiteOrNull(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

/** The indexes of each unordered pair of items. */
export function pairsOf(items: readonly unknown[]): [number, number][] {
  return items.flatMap((_, one) => items.slice(one + 1).map((_, after): [number, number] => [one, one + 1 + after]));
}
