import type { Tensor } from "../../nn/kernels.js";
import type { Addon } from "./addon.js";

export class NativeTensor implements Tensor {
  /** Whether `prepare` laid it out in panels. */
  isPacked = false;

  /** `cells` may be longer than the shape needs. It goes back to `free` in the end. */
  constructor(
    readonly cells: Float32Array,
    readonly shape: readonly number[],
    private readonly free?: Float32Array[],
  ) {}

  get size(): number {
    return this.shape[0] * this.shape[1];
  }

  dispose(): void {
    this.free?.push(this.cells);
  }
}

const FLOATS_IN_A_LINE = 16;
const LINES_IN_A_PAGE = 64;
const LEAST_POWER = 8;

/** Reuses arrays, the last freed first, so that a step neither waits for the collector nor leaves the caches. */
export class TensorPool {
  /** By the power of two that is their length. */
  private readonly free: Float32Array[][] = [];
  private made = 0;

  constructor(private readonly addon: Addon) {}

  /** Its cells hold anything. */
  take(rows: number, columns: number, size = rows * columns): NativeTensor {
    const power = Math.max(LEAST_POWER, 32 - Math.clz32((size || 1) - 1));
    const free = (this.free[power] ??= []);
    return new NativeTensor(free.pop() ?? this.allocate(2 ** power), [rows, columns], free);
  }

  /** Starts on a cache line, and each on another: arrays that start alike in a page evict each other. */
  private allocate(length: number): Float32Array {
    const lines = 1 + ((this.made++ * 5) % LINES_IN_A_PAGE);
    const whole = new Float32Array(length + lines * FLOATS_IN_A_LINE);
    const start = lines * FLOATS_IN_A_LINE - this.addon.misalignment(whole) / Float32Array.BYTES_PER_ELEMENT;
    return whole.subarray(start, start + length);
  }
}
