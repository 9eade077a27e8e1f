// All tensors lie in a few large buffers, and a shader gets their addresses. With a buffer for each tensor, every
// dispatch would need a bind group of its own, which takes five times as long to make as the rest of the dispatch.
import { grouped } from "../../../core/counting.js";
import { TreemillError } from "../../../core/errors.js";

/** Some cells of the heap. */
export interface Block {
  readonly address: number;
  readonly size: number;
}

interface Hole {
  start: number;
  end: number;
}

interface Slab {
  buffer: GPUBuffer;
  size: number;
  /** In order, and no two touch. */
  readonly holes: Hole[];
}

/** Gives a new buffer of so many bytes, which starts with what `old` held. That is then of no more use. */
type Resize = (bytes: number, old?: GPUBuffer) => GPUBuffer;

export const CELL_BYTES = Float32Array.BYTES_PER_ELEMENT;
// A cache line of most cards.
const ALIGNMENT = 32;
const LEAST_SLAB = 2 ** 16;
// Beyond 2 GB, the offset of a byte no longer fits in a signed integer.
const MOST_SLAB = 2 ** 29 - ALIGNMENT;
const GROWTH = 1.25;

const aligned = (size: number): number => Math.ceil(size / ALIGNMENT) * ALIGNMENT;
const megabytes = (cells: number): string => `${grouped(Math.ceil((cells * CELL_BYTES) / 1e6))} MB`;

/** Sizes and addresses count cells. It grows on demand, so that several processes can share a card. */
export class Heap {
  /** An address is its slab's number, and then so many bits for the place in the slab. */
  readonly placeBits: number;
  inUse = 0;
  peakInUse = 0;
  private readonly slabLimit: number;
  private readonly mostSlabs: number;
  private readonly slabs: Slab[] = [];

  constructor(
    limits: { readonly slabBytes: number; readonly slabs: number },
    private readonly resize: Resize,
  ) {
    this.slabLimit = Math.min(MOST_SLAB, Math.floor(limits.slabBytes / CELL_BYTES / ALIGNMENT) * ALIGNMENT);
    this.placeBits = Math.ceil(Math.log2(this.slabLimit));
    this.mostSlabs = Math.min(limits.slabs, 2 ** (32 - this.placeBits));
  }

  get buffers(): GPUBuffer[] {
    return this.slabs.map(({ buffer }) => buffer);
  }

  get allocated(): number {
    return this.slabs.reduce((sum, { size }) => sum + size, 0);
  }

  /** Its cells hold anything. */
  take(cells: number): Block {
    const size = aligned(cells || 1);
    const { slab, at } = this.bestFit(size) ?? this.grow(size);
    const { holes } = this.slabs[slab];
    const address = slab * 2 ** this.placeBits + holes[at].start;
    if ((holes[at].start += size) === holes[at].end) holes.splice(at, 1);
    this.peakInUse = Math.max(this.peakInUse, (this.inUse += size));
    return { address, size };
  }

  /** Commands run in order, so the cells may be taken again at once. */
  free({ address, size }: Block): void {
    const { slab, place } = this.locate(address);
    addHole(slab.holes, place, place + size);
    this.inUse -= size;
  }

  locate(address: number): { slab: Slab; place: number } {
    const span = 2 ** this.placeBits;
    return { slab: this.slabs[Math.floor(address / span)], place: address % span };
  }

  /** For when no block is in use. */
  clear(): void {
    for (const { buffer } of this.slabs.splice(0)) buffer.destroy();
    this.peakInUse = 0;
  }

  private bestFit(size: number): { slab: number; at: number } | undefined {
    let [bestSlab, bestAt, least] = [-1, -1, Infinity];
    for (let slab = 0; slab < this.slabs.length; slab++) {
      const { holes } = this.slabs[slab];
      for (let at = 0; at < holes.length; at++) {
        const room = holes[at].end - holes[at].start;
        if (room >= size && room < least) [bestSlab, bestAt, least] = [slab, at, room];
      }
    }
    return bestSlab < 0 ? undefined : { slab: bestSlab, at: bestAt };
  }

  private grow(size: number): { slab: number; at: number } {
    const { slabs, slabLimit } = this;
    if (size > slabLimit)
      throw tooLarge(`a tensor of ${megabytes(size)}, and this adapter's limit is ${megabytes(slabLimit)}`);
    const neededIn = ({ holes, size: end }: Slab): number =>
      (holes.at(-1)?.end === end ? holes[holes.length - 1].start : end) + size;
    const found = slabs.findIndex((slab) => neededIn(slab) <= slabLimit);
    if (found < 0) {
      if (slabs.length === this.mostSlabs)
        throw tooLarge(`more than the ${megabytes(slabs.length * slabLimit)} that it can use on this adapter`);
      const end = Math.max(size, Math.min(LEAST_SLAB, slabLimit));
      slabs.push({ buffer: this.resize(end * CELL_BYTES), size: end, holes: [{ start: 0, end }] });
      return { slab: slabs.length - 1, at: 0 };
    }
    const slab = slabs[found];
    const end = Math.min(slabLimit, Math.max(neededIn(slab), aligned(slab.size * GROWTH)));
    slab.buffer = this.resize(end * CELL_BYTES, slab.buffer);
    addHole(slab.holes, slab.size, end);
    slab.size = end;
    return { slab: found, at: slab.holes.length - 1 };
  }
}

function addHole(holes: Hole[], start: number, end: number): void {
  let at = 0;
  while (at < holes.length && holes[at].start < start) at++;
  if (at > 0 && holes[at - 1].end === start) holes[--at].end = end;
  else holes.splice(at, 0, { start, end });
  if (at + 1 < holes.length && holes[at + 1].start === end) holes[at].end = holes.splice(at + 1, 1)[0].end;
}

function tooLarge(need: string): TreemillError {
  return new TreemillError(`WebGPU needs ${need}. Use a smaller batch or model, or another backend.`);
}
