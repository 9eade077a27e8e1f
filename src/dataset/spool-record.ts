// A record holds a value's typed arrays, each aligned to 8 bytes, then the rest as V8 serializes it, then that part's offset.
// So the bulk of a batch is never copied, and can be read in place as numbers of any width.
import { DefaultDeserializer, DefaultSerializer } from "node:v8";

const ALIGNMENT = 8;
const PADDING = new Uint8Array(ALIGNMENT);
const OFFSET_BYTES = 6;

interface ViewKind {
  new (buffer: ArrayBuffer, offset: number, length: number): ArrayBufferView;
  readonly BYTES_PER_ELEMENT?: number;
}

// Their order is part of the format.
const VIEWS = [
  Uint8Array,
  Int8Array,
  Uint8ClampedArray,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
  DataView,
] as const;
const BUFFER = VIEWS.length;

class RecordWriter extends DefaultSerializer {
  readonly parts: Uint8Array[] = [];
  length = 0;

  _writeHostObject(view: ArrayBufferView): void {
    const { buffer, byteOffset, byteLength } = view;
    this.writeUint32(Buffer.isBuffer(view) ? BUFFER : VIEWS.findIndex((kind) => view instanceof kind));
    this.writeDouble(this.length);
    this.writeDouble(byteLength);
    const padding = PADDING.subarray(0, -byteLength & (ALIGNMENT - 1));
    this.parts.push(new Uint8Array(buffer, byteOffset, byteLength), padding);
    this.length += byteLength + padding.length;
  }
}

class RecordReader extends DefaultDeserializer {
  constructor(private readonly record: Buffer) {
    super(record.subarray(record.readUIntLE(record.length - OFFSET_BYTES, OFFSET_BYTES), -OFFSET_BYTES));
  }

  _readHostObject(): ArrayBufferView {
    const [kind, start, bytes] = [this.readUint32(), this.readDouble(), this.readDouble()];
    if (kind === BUFFER) return this.record.subarray(start, start + bytes);
    const View: ViewKind = VIEWS[kind];
    const length = bytes / (View.BYTES_PER_ELEMENT ?? 1);
    return new View(this.record.buffer as ArrayBuffer, this.record.byteOffset + start, length);
  }
}

/** The parts are views of the value's own arrays. */
export function toRecord(value: unknown): Uint8Array[] {
  const writer = new RecordWriter();
  writer.writeHeader();
  writer.writeValue(value);
  const offset = Buffer.alloc(OFFSET_BYTES);
  offset.writeUIntLE(writer.length, 0, OFFSET_BYTES);
  return [...writer.parts, writer.releaseBuffer(), offset];
}

/** The value's typed arrays are views of `record`, which must start at a multiple of 8. */
export function fromRecord(record: Buffer): unknown {
  const reader = new RecordReader(record);
  reader.readHeader();
  return reader.readValue();
}
