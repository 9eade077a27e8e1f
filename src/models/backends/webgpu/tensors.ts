import type { Tensor } from "../../nn/kernels.js";
import type { Block, Heap } from "./heap.js";

interface Shared {
  readonly heap: Heap;
  readonly block: Block;
  users: number;
}

export class GpuTensor implements Tensor {
  private constructor(
    private readonly shared: Shared,
    readonly address: number,
    readonly shape: readonly number[],
  ) {
    shared.users++;
  }

  /** Its cells hold anything. */
  static make(heap: Heap, rows: number, columns: number): GpuTensor {
    const block = heap.take(rows * columns);
    return new GpuTensor({ heap, block, users: 0 }, block.address, [rows, columns]);
  }

  get size(): number {
    return this.shape[0] * this.shape[1];
  }

  /** The same cells, from `offset` on. They are freed when this and all its views are. */
  view(offset = 0, shape = this.shape): GpuTensor {
    return new GpuTensor(this.shared, this.address + offset, shape);
  }

  dispose(): void {
    if (--this.shared.users === 0) this.shared.heap.free(this.shared.block);
  }
}
