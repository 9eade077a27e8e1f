import { withRoom } from "./int-arrays.js";

// Pieces are copied four bytes at a time, which may run this far past their end.
const SLACK = 4;

/** A growing run of bytes. Datasets are written through it because joining strings costs more than parsing. */
export class ByteWriter {
  length = 0;
  bytes: Buffer;
  view: DataView;

  constructor(capacity = 1 << 16) {
    this.bytes = Buffer.allocUnsafeSlow(capacity);
    this.view = new DataView(this.bytes.buffer);
  }

  /** Makes room for `count` more bytes. `bytes` and `view` may be replaced. */
  reserve(count: number): void {
    if (this.length + count + SLACK > this.bytes.length) this.grow(count);
  }

  byte(value: number): void {
    this.reserve(1);
    this.bytes[this.length++] = value;
  }

  text(value: string): void {
    this.reserve(value.length * 3);
    this.length += this.bytes.write(value, this.length);
  }

  /** Writes a non-negative 32-bit integer in digits. */
  decimal(value: number): void {
    this.reserve(10);
    let at = this.length + 1;
    for (let bound = 10; value >= bound; bound *= 10) at++;
    this.length = at;
    do {
      const rest = (value / 10) | 0;
      this.bytes[--at] = 48 + value - rest * 10;
      value = rest;
    } while (value > 0);
  }

  /** Writes an integer in binary, to be read back through `int32sOf`. */
  int32(value: number): void {
    this.reserve(4);
    this.view.setInt32(this.length, value, true);
    this.length += 4;
  }

  piece(pieces: Pieces, id: number): void {
    const length = pieces.prepare(id);
    this.reserve(length);
    this.length = copyWords(pieces.pool.view, pieces.starts[id], length, this.view, this.length);
  }

  /** What has been written, valid until the next write. The writer starts again from empty. */
  drain(): Buffer {
    const written = this.bytes.subarray(0, this.length);
    this.length = 0;
    return written;
  }

  private grow(count: number): void {
    const larger = Buffer.allocUnsafeSlow(Math.max(this.length + count + SLACK, this.bytes.length * 2));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }
}

/** Numbered strings, each spelled and turned into UTF-8 only the first time that it is written. */
export class Pieces {
  readonly pool = new ByteWriter(4096);
  starts: Int32Array = new Int32Array(512);
  /** Zero until the piece is prepared, so `spell` must not return an empty string. */
  lengths: Int32Array = new Int32Array(512);

  constructor(private readonly spell: (id: number) => string) {}

  /** Makes sure that the piece is in the pool, and returns its length in bytes. */
  prepare(id: number): number {
    return id < this.lengths.length && this.lengths[id] !== 0 ? this.lengths[id] : this.add(id);
  }

  private add(id: number): number {
    this.starts = withRoom(this.starts, id + 1);
    this.lengths = withRoom(this.lengths, id + 1);
    this.starts[id] = this.pool.length;
    this.pool.text(this.spell(id));
    return (this.lengths[id] = this.pool.length - this.starts[id]);
  }
}

/** Copies `length` bytes, at least one, between two writers' views, and returns the position after them. */
export function copyWords(source: DataView, from: number, length: number, target: DataView, to: number): number {
  target.setInt32(to, source.getInt32(from, true), true);
  for (let at = 4; at < length; at += 4) target.setInt32(to + at, source.getInt32(from + at, true), true);
  return to + length;
}

export function int32sOf(bytes: Uint8Array): Int32Array {
  return new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

export const NEWLINE = 0x0a;
export const SPACE = 0x20;
export const COMMA = 0x2c;
export const BAR = 0x7c;
