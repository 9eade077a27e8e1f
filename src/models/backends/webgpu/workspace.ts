import type { Scope } from "../../nn/scope.js";
import type { Device } from "./device.js";
import { fill } from "./shaders/cells.js";
import { GpuTensor } from "./tensors.js";

/** Makes tensors that belong to a scope. */
export class Workspace {
  constructor(
    readonly device: Device,
    private readonly scope: Scope,
  ) {}

  make(rows: number, columns: number): GpuTensor {
    return this.scope.own(GpuTensor.make(this.device.heap, rows, columns));
  }

  like({ shape }: GpuTensor): GpuTensor {
    return this.make(shape[0], shape[1]);
  }

  filled(rows: number, columns: number, value: number): GpuTensor {
    const y = this.make(rows, columns);
    this.device.runCells(fill, { y, value, size: y.size });
    return y;
  }

  view(whole: GpuTensor, offset?: number, shape?: readonly number[]): GpuTensor {
    return this.scope.own(whole.view(offset, shape));
  }

  /** For a tensor that only `use` needs. */
  withScratch<Result>(rows: number, columns: number, use: (scratch: GpuTensor) => Result): Result {
    const scratch = GpuTensor.make(this.device.heap, rows, columns);
    try {
      return use(scratch);
    } finally {
      scratch.dispose();
    }
  }

  read(tensor: GpuTensor, target: Float32Array): Promise<void> {
    return this.device.read(tensor, target);
  }
}
