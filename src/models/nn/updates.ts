// The arithmetic of a step of the optimizer. It runs on the host, where all threads share the weights.

export interface AdamStep {
  readonly firstDecay: number;
  readonly secondDecay: number;
  /** Multiplies the gradient. */
  readonly scale: number;
  readonly rate: number;
  /** Is added to the second moment, under the root. */
  readonly floor: number;
  /** Multiplies the weight. */
  readonly kept: number;
}

export interface Updates {
  /** Adds the other parts to the first, in order, and returns the sum of its squares. */
  sumParts(parts: readonly Float32Array[]): number;
  /** Adds each row of `values` to the row of `sums` that `owners` names. */
  addRows(sums: Float32Array, values: Float32Array, owners: Int32Array, columns: number): void;
  /** The gradient is of the whole weight, or of its `rows`. */
  adam(
    state: Readonly<Record<"weight" | "first" | "second", Float32Array>>,
    gradient: Float32Array,
    rows: Int32Array | undefined,
    step: AdamStep,
  ): void;
}

/** For where the native addon is not built. */
export const plainUpdates: Updates = {
  sumParts([sum, ...others]) {
    for (const part of others) for (let at = 0; at < sum.length; at++) sum[at] += part[at];
    let squares = 0;
    for (let at = 0; at < sum.length; at++) squares += sum[at] * sum[at];
    return squares;
  },

  addRows(sums, values, owners, columns) {
    for (let row = 0, from = 0; row < owners.length; row++) {
      for (let at = owners[row] * columns, end = at + columns; at < end; at++) sums[at] += values[from++];
    }
  },

  adam({ weight, first, second }, gradient, rows = Int32Array.of(0), step) {
    const { firstDecay, secondDecay, scale, rate, floor, kept } = step;
    const columns = gradient.length / rows.length;
    for (let row = 0, from = 0; row < rows.length; row++) {
      for (let at = rows[row] * columns, end = at + columns; at < end; at++) {
        const slope = scale * gradient[from++];
        first[at] = firstDecay * first[at] + slope;
        second[at] = secondDecay * second[at] + slope * slope;
        weight[at] = kept * weight[at] - (rate * first[at]) / Math.sqrt(second[at] + floor);
      }
    }
  },
};
