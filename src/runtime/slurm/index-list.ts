// The controller refuses a list of more than 4,096 characters.
const MOST_RANGES = 300;

/**
 * As sbatch's --array takes them: `0-3,7`. Where that would be too long, the narrowest gaps are closed, so a task must
 * end at once if it finds its work done.
 */
export function formatIndices(indices: readonly number[]): string {
  const sorted = [...indices].sort((one, other) => one - other);
  const gapBefore = (at: number): number => sorted[at] - sorted[at - 1];
  const starts = [...sorted.keys()]
    .filter((at) => gapBefore(at) > 1)
    .sort((one, other) => gapBefore(other) - gapBefore(one))
    .slice(0, MOST_RANGES - 1)
    .sort((one, other) => one - other);
  return [0, ...starts]
    .map((start, range) => {
      const [first, last] = [sorted[start], sorted[(starts[range] ?? sorted.length) - 1]];
      return first === last ? `${first}` : `${first}-${last}`;
    })
    .join(",");
}

/** Reads what Slurm prints for one task or several: `3`, or `[0-8:2,11%4]`. */
export function parseIndices(text: string): number[] {
  return [...text.replace(/%.*/, "").matchAll(/(\d+)(?:-(\d+)(?::(\d+))?)?/g)].flatMap(
    ([, first, last = first, step = 1]) =>
      Array.from(
        { length: Math.floor((Number(last) - Number(first)) / Number(step)) + 1 },
        (_, at) => Number(first) + at * Number(step),
      ),
  );
}
