export interface Moments {
  readonly count: number;
  readonly mean: number;
  /** The sum of squared distances from the mean. */
  readonly squares: number;
}

export function momentsOf(values: ArrayLike<number>): Moments {
  const count = values.length;
  // From the first value, so that equal values have exactly that mean and no spread.
  const first = values[0];
  let sum = 0;
  for (let at = 0; at < count; at++) sum += values[at] - first;
  const mean = first + sum / count;
  let squares = 0;
  for (let at = 0; at < count; at++) squares += (values[at] - mean) ** 2;
  return { count, mean, squares };
}

/** The standard deviation that groups share, each about its own mean. Of one group, it is the sample deviation. */
export function pooledDeviation(groups: readonly Moments[]): { deviation: number; df: number } {
  const df = groups.reduce((sum, { count }) => sum + count - 1, 0);
  return { deviation: Math.sqrt(groups.reduce((sum, { squares }) => sum + squares, 0) / df), df };
}

/** Between the two nearest values, as NumPy's default is. */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  const place = share * (sorted.length - 1);
  const below = sorted[Math.floor(place)];
  return below + (place % 1) * (sorted[Math.ceil(place)] - below);
}

/** JSON has no NaN and no infinity. */
export function finiteOrNull(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

/** The places of each pair of items, once. */
export function pairsOf(items: readonly unknown[]): [number, number][] {
  return items.flatMap((_, one) => items.slice(one + 1).map((_, after): [number, number] => [one, one + 1 + after]));
}
