// Queues dispatches. Their arguments and index arrays go up together, in one transfer for each submission.
import { messageOf, TreemillError } from "../../../core/errors.js";
import type { DeviceUsage } from "../device-usage.js";
import { CELL_BYTES, Heap } from "./heap.js";
import { FIRST_SLAB_BINDING, NONE, sourceOf, type Arguments, type Fields, type List, type Shader } from "./shader.js";
import type { GpuTensor } from "./tensors.js";

/** What shaders are compiled for, which depends on the number of slabs. */
interface Programs {
  readonly layout: GPUBindGroupLayout;
  readonly pipelines: Map<Shader, GPUComputePipeline>;
}

// The offset of a uniform is a multiple of 256 bytes.
const ARGUMENT_WORDS = 64;
export const LEAST_WORDS = 2 ** 20;
const MOST_GROUPS_IN_A_ROW = 65_535;
// A driver may reset a card whose submission takes two seconds. This takes under one at 50 GFLOPS.
const WORK_A_SUBMISSION = 2e10;

export class Device {
  readonly heap: Heap;
  private readonly counts = { dispatches: 0, uploads: 0, reads: 0 };
  private readonly programs: Programs[] = [];
  private words = new Uint32Array(LEAST_WORDS);
  private floats = new Float32Array(this.words.buffer);
  private used = 0;
  private wordBuffer?: GPUBuffer;
  private bound?: Programs & { readonly group: GPUBindGroup };
  private open?: { readonly encoder: GPUCommandEncoder; readonly pass: GPUComputePassEncoder };
  private problem?: string;
  private lossMessage?: string;
  private workQueued = 0;

  constructor(private readonly gpu: GPUDevice) {
    const { maxBufferSize, maxStorageBufferBindingSize, maxStorageBuffersPerShaderStage } = gpu.limits;
    const slabBytes = Math.min(maxBufferSize, maxStorageBufferBindingSize);
    this.heap = new Heap({ slabBytes, slabs: maxStorageBuffersPerShaderStage - 1 }, (bytes, old) =>
      this.resize(bytes, old),
    );
    // A device drops the commands that it rejects, as when its memory is full. Their outputs would read as zeros.
    (gpu as GPUDevice & EventTarget).addEventListener("uncapturederror", (event) => {
      this.problem ??= (event as Event & { error: Error }).error.message;
      event.preventDefault();
    });
    void gpu.lost.then(({ message }) => (this.lossMessage = message));
  }

  /** As after a reset of the driver. It is then of no more use. */
  get isLost(): boolean {
    return this.lossMessage !== undefined;
  }

  /** `work` is a product's number of multiply-adds. */
  run<Own extends Fields>(shader: Shader<Own>, groups: number, values: Arguments<Own>, work = 0): void {
    if (groups === 0) return;
    const offset = this.write(shader.fields, groups, values) * CELL_BYTES;
    const { layout, pipelines, group } = (this.bound ??= this.bind());
    let pipeline = pipelines.get(shader);
    if (!pipeline) pipelines.set(shader, (pipeline = this.compile(shader, layout)));
    if (!this.open) {
      const encoder = this.gpu.createCommandEncoder();
      this.open = { encoder, pass: encoder.beginComputePass() };
    }
    const { pass } = this.open;
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group, [offset]);
    const rows = Math.ceil(groups / MOST_GROUPS_IN_A_ROW);
    pass.dispatchWorkgroups(Math.ceil(groups / rows), rows);
    this.counts.dispatches++;
    if ((this.workQueued += work) > WORK_A_SUBMISSION) this.submit();
  }

  /** For a shader with a thread a cell. */
  runCells<Own extends Fields & { size: "u32" }>(shader: Shader<Own>, values: Arguments<Own>): void {
    this.run(shader, Math.ceil(values.size / shader.lanes), values);
  }

  /** Gives the cells as they are after the dispatches so far, whatever follows. */
  async read({ address, size }: GpuTensor, target: Float32Array): Promise<void> {
    const { slab, place } = this.heap.locate(address);
    const bytes = size * CELL_BYTES;
    const staging = this.gpu.createBuffer({ size: bytes, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    this.submit((encoder) => encoder.copyBufferToBuffer(slab.buffer, place * CELL_BYTES, staging, 0, bytes));
    this.counts.reads++;
    try {
      await staging.mapAsync(GPUMapMode.READ);
      target.set(new Float32Array(staging.getMappedRange()));
    } catch (error) {
      this.problem ??= messageOf(error);
    }
    staging.destroy();
    if (this.isLost) {
      throw new TreemillError(
        `WebGPU lost its device: ${this.lossMessage?.trim().split("\n")[0]}\nA training run goes on with --resume.`,
      );
    }
    if (this.problem === undefined) return;
    throw new TreemillError(
      `WebGPU failed: ${this.problem.trim().split("\n")[0]}\nIf the card's memory is full, use a smaller batch or model.`,
    );
  }

  /** Starts the dispatches so far, and then `copy`. */
  submit(copy?: (encoder: GPUCommandEncoder) => void): void {
    const { gpu, open } = this;
    if (!open && !copy) return;
    const encoder = open?.encoder ?? gpu.createCommandEncoder();
    if (open) {
      open.pass.end();
      gpu.queue.writeBuffer(this.wordBuffer as GPUBuffer, 0, this.words, 0, this.used);
      this.counts.uploads++;
    }
    copy?.(encoder);
    gpu.queue.submit([encoder.finish()]);
    [this.open, this.used, this.workQueued] = [undefined, 0, 0];
  }

  usage(): DeviceUsage {
    const { allocated, peakInUse } = this.heap;
    const ofWords = this.words.byteLength;
    return {
      ...this.counts,
      allocatedBytes: allocated * CELL_BYTES + ofWords,
      peakBytesInUse: peakInUse * CELL_BYTES + ofWords,
    };
  }

  /** Gives the card's memory back, unless a tensor is in use. */
  trim(): void {
    if (this.heap.inUse > 0) return;
    this.submit();
    this.heap.clear();
    [this.bound, this.problem] = [undefined, undefined];
  }

  /** Returns the place of the arguments. Their lists follow them. */
  private write(fields: Fields, groups: number, values: Arguments<Fields>): number {
    let needed = 2 * ARGUMENT_WORDS;
    for (const name in fields)
      if (fields[name] === "list") for (const list of listsIn(values[name])) needed += list.length;
    this.reserve(needed);
    const { words, floats } = this;
    const start = Math.ceil(this.used / ARGUMENT_WORDS) * ARGUMENT_WORDS;
    let [at, end] = [start, start + ARGUMENT_WORDS];
    words[at++] = groups;
    for (const name in fields) {
      const [type, value] = [fields[name], values[name]];
      if (value === undefined) words[at++] = NONE;
      else if (type === "tensor") words[at++] = (value as GpuTensor).address;
      else if (type !== "list") (type === "f32" ? floats : words)[at++] = value as number;
      else {
        words[at++] = end;
        for (const list of listsIn(value)) {
          (list instanceof Float32Array ? floats : words).set(list, end);
          end += list.length;
        }
      }
    }
    this.used = end;
    return start;
  }

  private reserve(needed: number): void {
    if (this.used + needed <= this.words.length) return;
    this.submit();
    if (needed <= this.words.length) return;
    this.words = new Uint32Array(2 ** Math.ceil(Math.log2(needed)));
    this.floats = new Float32Array(this.words.buffer);
    this.wordBuffer?.destroy();
    [this.wordBuffer, this.bound] = [undefined, undefined];
  }

  private resize(size: number, old?: GPUBuffer): GPUBuffer {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const buffer = this.gpu.createBuffer({ size, usage });
    if (old) this.submit((encoder) => encoder.copyBufferToBuffer(old, 0, buffer, 0, old.size));
    old?.destroy();
    this.bound = undefined;
    return buffer;
  }

  private bind(): Programs & { group: GPUBindGroup } {
    const { gpu, heap } = this;
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    const buffer = (this.wordBuffer ??= gpu.createBuffer({ size: this.words.byteLength, usage }));
    const slabs = heap.buffers.map((slab) => ({ buffer: slab }));
    const programs = (this.programs[slabs.length] ??= { layout: this.layoutFor(slabs.length), pipelines: new Map() });
    const resources = [{ buffer, size: ARGUMENT_WORDS * CELL_BYTES }, { buffer }, ...slabs];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    return { ...programs, group: gpu.createBindGroup({ layout: programs.layout, entries }) };
  }

  private layoutFor(slabs: number): GPUBindGroupLayout {
    const buffers = new Array<GPUBufferBindingLayout>(FIRST_SLAB_BINDING + slabs).fill({ type: "storage" });
    [buffers[0], buffers[1]] = [{ type: "uniform", hasDynamicOffset: true }, { type: "read-only-storage" }];
    const entries = buffers.map((buffer, binding) => ({ binding, buffer, visibility: GPUShaderStage.COMPUTE }));
    return this.gpu.createBindGroupLayout({ entries });
  }

  private compile(shader: Shader, layout: GPUBindGroupLayout): GPUComputePipeline {
    const { gpu, heap } = this;
    const module = gpu.createShaderModule({ code: sourceOf(shader, heap.buffers.length, heap.placeBits) });
    return gpu.createComputePipeline({
      layout: gpu.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module, entryPoint: "main" },
    });
  }
}

function listsIn(value: unknown): readonly List[] {
  if (value === undefined) return [];
  return (Array.isArray(value) && typeof value[0] === "object" ? value : [value]) as List[];
}
