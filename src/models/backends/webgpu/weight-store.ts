import { TreemillError } from "../../../core/errors.js";
import { groupBy } from "../../../core/memo.js";
import { adamStep, decays, mergedRows, type AdamMoments, type RowGradient, type StepOptions } from "../../nn/adam.js";
import { cellsOf, type Kernels, type KernelsIn, type Tensor } from "../../nn/kernels.js";
import { Scope } from "../../nn/scope.js";
import type { WeightSpecs, WeightValues } from "../../nn/weight-specs.js";
import type { Gradients, WeightStore } from "../../nn/weight-store.js";
import type { Device } from "./device.js";
import { GpuKernels } from "./kernels.js";
import { entriesOf, NONE } from "./shader.js";
import { adam, CELLS_A_GROUP, sumSquares } from "./shaders/adam.js";
import type { GpuTensor } from "./tensors.js";

/** Of a whole weight, or of some distinct rows of it. Without a tensor, it is zero. */
interface Gradient {
  readonly name: string;
  readonly tensor?: GpuTensor;
  readonly rows?: Int32Array;
}

const MOST_FLOAT = 3e38;

/** Keeps the weights and Adam's moments on the card. A batch is one part. */
export class GpuWeightStore implements WeightStore {
  readonly kernelsIn: KernelsIn;
  /** The weights, and in training their two moments. */
  private readonly onHost: readonly WeightValues[];
  private readonly onCard: readonly ReadonlyMap<string, GpuTensor>[];
  private readonly ofRun = new Scope();
  private readonly ofStep = new Scope();
  private isClosed = false;
  private gradients: Gradient[] = [];
  private lastSquares: Promise<Float32Array> = Promise.resolve(Float32Array.of(0));

  constructor(
    private readonly device: Device,
    private readonly specs: WeightSpecs,
    weights: WeightValues,
    moments?: AdamMoments,
  ) {
    this.kernelsIn = (scope) => new GpuKernels(device, scope);
    const kernels = new GpuKernels(device, this.ofRun);
    const upload = (name: string, values: Float32Array): [string, GpuTensor] => [
      name,
      kernels.floats(values, specs[name].rows, specs[name].columns),
    ];
    this.onHost = moments ? [weights, moments.first, moments.second] : [weights];
    try {
      this.onCard = this.onHost.map((all) => new Map(Array.from(all, ([name, values]) => upload(name, values))));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  dense(kernels: GpuKernels, name: string): Tensor {
    return kernels.view(this.weight(name));
  }

  rows(kernels: Kernels, table: string, rows: Int32Array): Tensor {
    return kernels.sum([{ tensor: this.weight(table), rows }], rows.length);
  }

  keep(_: Kernels, { dense, lookups }: Gradients): Promise<RowGradient[]> {
    this.ofStep.keepOnly(new Set());
    const kernels = new GpuKernels(this.device, this.ofStep);
    this.gradients = Object.entries(this.specs).flatMap(([name, { isTable }]) => {
      const tensor = dense.get(name) as GpuTensor | undefined;
      return isTable ? [] : { name, tensor: tensor && kernels.view(tensor) };
    });
    for (const [name, own] of groupBy(lookups, ({ table }) => table)) {
      const { rows, owners } = mergedRows(own);
      const isDistinct = own.length === 1 && rows.length === owners[0].length;
      let tensor = isDistinct ? kernels.view(own[0].tensor as GpuTensor) : undefined;
      for (const [at, lookup] of isDistinct ? [] : own.entries())
        tensor = kernels.segmentSum(lookup.tensor as GpuTensor, owners[at], rows.length, tensor);
      this.gradients.push({ name, tensor, rows });
    }
    // The card goes on with the backward pass while the host waits for the loss.
    this.device.submit();
    return Promise.resolve([]);
  }

  /** Gives the norm of the step before, so that the host can queue the next batch while the card works on this one. */
  async update(_dense: unknown, _rows: unknown, options: StepOptions): Promise<number> {
    const { device, specs, onCard, lastSquares } = this;
    const kernels = new GpuKernels(device, this.ofStep);
    const picked: Int32Array[] = [];
    let pickedSoFar = 0;
    const all = this.gradients.map(({ name, tensor, rows }) => {
      const { rows: height, columns } = specs[name];
      const place = rows ? (pickedSoFar += rows.length) - rows.length : NONE;
      if (rows) picked.push(rows);
      const addresses = onCard.map((tensors) => (tensors.get(name) as GpuTensor).address);
      const size = (rows?.length ?? height) * columns;
      return [size, tensor?.address ?? NONE, columns, place, Number(decays(specs[name])), ...addresses];
    });
    const { groups, ...entries } = entriesOf(all, CELLS_A_GROUP);
    const sums = kernels.make(groups, 1);
    device.run(sumSquares, groups, { ...entries, sums });
    const squares = kernels.segmentSum(sums, undefined, 1);
    const clipNorm = Math.min(options.clipNorm ?? Infinity, MOST_FLOAT);
    device.run(adam, groups, { ...entries, ...adamStep(options), picked, squares, clipNorm });
    this.lastSquares = cellsOf(kernels, squares);
    // The next read fails too.
    this.lastSquares.catch(() => undefined);
    this.ofStep.keepOnly(new Set());
    return Math.sqrt((await lastSquares)[0]);
  }

  async download(): Promise<void> {
    for (const [at, all] of this.onHost.entries())
      await Promise.all(
        Array.from(all, ([name, own]) => this.device.read(this.onCard[at].get(name) as GpuTensor, own)),
      );
  }

  close(): void {
    this.isClosed = true;
    for (const scope of [this.ofStep, this.ofRun]) scope.keepOnly(new Set());
    this.device.trim();
  }

  private weight(name: string): GpuTensor {
    if (this.isClosed) throw new TreemillError("The model has been closed. Load it again.");
    return this.onCard[0].get(name) as GpuTensor;
  }
}
