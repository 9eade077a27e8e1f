import { Kernels, readFloats, type Tensor } from "./kernels.js";
import type { WeightSpecs, WeightValues } from "./weight-specs.js";

/** Named matrices: the embedding tables on the host, and the rest on the backend. */
export class Weights {
  private readonly kernels = new Kernels();
  private readonly tensors = new Map<string, Tensor>();
  private readonly tables = new Map<string, Float32Array>();

  /** The arrays are not copied. A weight that `values` lacks starts as zeros. */
  constructor(
    readonly specs: WeightSpecs,
    values: WeightValues,
  ) {
    for (const [name, { rows, columns, isTable }] of Object.entries(specs)) {
      const numbers = values.get(name) ?? new Float32Array(rows * columns);
      if (isTable) this.tables.set(name, numbers);
      else this.tensors.set(name, this.kernels.hold(this.kernels.floats(numbers, [rows, columns])));
    }
    this.kernels.sweep();
  }

  tensor(name: string): Tensor {
    return this.tensors.get(name) as Tensor;
  }

  table(name: string): Float32Array {
    return this.tables.get(name) as Float32Array;
  }

  rows(name: string, rows: Int32Array): Float32Array {
    const table = this.table(name);
    const { columns } = this.specs[name];
    const picked = new Float32Array(rows.length * columns);
    rows.forEach((row, at) => picked.set(table.subarray(row * columns, (row + 1) * columns), at * columns));
    return picked;
  }

  /** Replaces a weight with what `compute` makes of it. */
  update(name: string, compute: (kernels: Kernels, old: Tensor) => Tensor): Tensor {
    const old = this.tensor(name);
    const updated = this.kernels.hold(compute(this.kernels, old));
    this.tensors.set(name, updated);
    this.kernels.release(old);
    this.kernels.sweep();
    return updated;
  }

  /** The tables are not copied. */
  async values(): Promise<WeightValues> {
    const values = new Map<string, Float32Array>();
    for (const name of Object.keys(this.specs)) {
      values.set(name, this.tables.get(name) ?? (await readFloats(this.tensor(name))));
    }
    return values;
  }

  dispose(): void {
    this.kernels.dispose();
  }
}
