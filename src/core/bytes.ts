import { withRoom } from "./int-arrays.js";

// Pieces are copied eight bytes at a time, which may run this far past their end.
const SLACK = 8;

// Each outgrown buffer stays in memory until it is collected, while pages that are never written cost nothing. So a
// large buffer grows in one leap.
const LEAP = { from: 16 << 20, to: 256 << 20 };

/** A growing run of bytes. Datasets are written through it because joining strings costs more than parsing. */
export class ByteWriter {
  length = 0;
  bytes: Buffer;
  view: DataView;

  /** Given shared memory, the writer stays in shared memory as it grows. */
  constructor(memory: ArrayBufferLike = new ArrayBuffer(16)) {
    this.bytes = Buffer.from(memory);
    this.view = new DataView(memory);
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

  /** For a few bytes, where making a view of them would cost more than copying. */
  part(source: Uint8Array, from: number, to: number): void {
    this.reserve(to - from);
    const { bytes } = this;
    let { length } = this;
    for (let at = from; at < to; at++) bytes[length++] = source[at];
    this.length = length;
  }

  /** Writes a non-negative 32-bit integer in digits. */
  decimal(value: number): void {
    this.reserve(10);
    this.length = putDecimal(this.view, this.length, value);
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
    const isShared = this.bytes.buffer instanceof SharedArrayBuffer;
    const least = this.bytes.length >= LEAP.from ? LEAP.to : 0;
    const size = Math.max(this.length + count + SLACK, this.bytes.length * 2, least);
    const larger = Buffer.from(isShared ? new SharedArrayBuffer(size) : new ArrayBuffer(size));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }
}

/** Numbered strings, each spelled and turned into UTF-8 only the first time that it is written. */
export class Pieces {
  readonly pool = new ByteWriter();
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

/**
 * Copies a piece, of one byte or more, into a writer's view, and returns the position after it. The bytes travel as
 * doubles, which is exact except for NaN, and no eight bytes of UTF-8 spell NaN.
 */
export function copyWords(source: DataView, from: number, length: number, target: DataView, to: number): number {
  target.setFloat64(to, source.getFloat64(from, true), true);
  for (let at = 8; at < length; at += 8) target.setFloat64(to + at, source.getFloat64(from + at, true), true);
  return to + length;
}

const DIGITS_BOUND = 10_000;
/** The four digits of each number below that, with zeros in front, as one little-endian word. */
const DIGITS = new Int32Array(DIGITS_BOUND).fill(0x30303030);
for (let value = 1; value < DIGITS_BOUND; value++) {
  DIGITS[value] = (DIGITS[(value / 10) | 0] >>> 8) | ((0x30 + (value % 10)) << 24);
}

/** Writes a non-negative 32-bit integer in digits, four at a time, into a writer's view. Returns the position after it. */
export function putDecimal(target: DataView, to: number, value: number): number {
  if (value < DIGITS_BOUND) return putLeadingDigits(target, to, value);
  const high = (value / DIGITS_BOUND) | 0;
  const at = high < DIGITS_BOUND ? putLeadingDigits(target, to, high) : putDecimal(target, to, high);
  target.setInt32(at, DIGITS[value - high * DIGITS_BOUND], true);
  return at + 4;
}

function putLeadingDigits(target: DataView, to: number, value: number): number {
  // A difference's sign bit says whether the value is below a power of ten, with no branch.
  const zeros = ((value - 10) >>> 31) + ((value - 100) >>> 31) + ((value - 1000) >>> 31);
  target.setInt32(to, DIGITS[value] >> (8 * zeros), true);
  return to + 4 - zeros;
}

export function int32sOf(bytes: Uint8Array): Int32Array {
  return new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

export const NEWLINE = 0x0a;
export const SPACE = 0x20;
export const COMMA = 0x2c;
export const DIGIT_ZERO = 0x30;
