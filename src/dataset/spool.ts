// A spool is a file of values, for work that does not fit in memory. Each record has a header with its length and checksum.
import { createCipheriv } from "node:crypto";
import { closeSync, existsSync, fstatSync, fsyncSync, openSync, read, readSync, renameSync } from "node:fs";
import { promisify } from "node:util";
import { TreemillError } from "../core/errors.js";
import { GrowingFile } from "./growing-file.js";
import { fromRecord, toRecord } from "./spool-record.js";

export const SPOOL_VERSION = 3;

const LENGTH_BYTES = 6;
const DIGEST_BYTES = 10;
const HEADER_BYTES = LENGTH_BYTES + DIGEST_BYTES;
// Below this, joining a record's parts costs less than a write for each.
const SMALL_RECORD_BYTES = 1 << 16;

/** GMAC is the fastest checksum that Node has. It only has to detect damage, so its key is no secret. */
function digestOf(parts: readonly Uint8Array[]): Buffer {
  const mac = createCipheriv("aes-128-gcm", new Uint8Array(16), new Uint8Array(12));
  for (const part of parts) mac.setAAD(part);
  mac.final();
  return mac.getAuthTag().subarray(0, DIGEST_BYTES);
}

export class SpoolWriter<Value> extends GrowingFile {
  write(value: Value): void {
    const parts = toRecord(value);
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUIntLE(length, 0, LENGTH_BYTES);
    header.set(digestOf(parts), LENGTH_BYTES);
    const all = [header, ...parts];
    for (const part of length < SMALL_RECORD_BYTES ? [Buffer.concat(all)] : all) this.append(part);
  }

  /** For a spool that a later run will read. */
  flush(): void {
    fsyncSync(this.open());
  }
}

/** Writes a small spool so that a kill leaves the old one or the whole new one. */
export function writeSpool<Value>(file: string, values: readonly Value[]): void {
  const spool = new SpoolWriter<Value>(`${file}.part`);
  try {
    for (const value of values) spool.write(value);
  } finally {
    spool.close();
  }
  renameSync(spool.path, file);
}

export class DamagedSpool extends TreemillError {
  constructor(readonly file: string) {
    super(`${file} is damaged. Delete it, and run again.`);
  }
}

/** Reads the records between two byte positions. A missing file counts as empty. */
export class SpoolReader<Value> {
  private readonly header = Buffer.alloc(HEADER_BYTES);
  private readonly descriptor: number | undefined;
  readonly size: number;
  private readonly end: number;

  constructor(
    readonly file: string,
    public position = 0,
    end?: number,
  ) {
    this.descriptor = existsSync(file) ? openSync(file, "r") : undefined;
    this.size = this.descriptor === undefined ? 0 : fstatSync(this.descriptor).size;
    this.end = end ?? this.size;
  }

  get isAtEnd(): boolean {
    return this.position >= this.end;
  }

  /** Returns the record's length. Like the three methods below, it may throw a DamagedSpool. */
  skip(): number {
    const length = this.fill(this.header, this.position).readUIntLE(0, LENGTH_BYTES);
    if (this.position + HEADER_BYTES + length > Math.min(this.end, this.size)) throw new DamagedSpool(this.file);
    this.position += HEADER_BYTES + length;
    return length;
  }

  check(): Buffer {
    const length = this.skip();
    const record = this.fill(Buffer.allocUnsafeSlow(length), this.position - length);
    if (!digestOf([record]).equals(this.header.subarray(LENGTH_BYTES))) throw new DamagedSpool(this.file);
    return record;
  }

  read(): Value {
    return fromRecord(this.check()) as Value;
  }

  /** Advances at once, and reads the record off the main thread, into the buffer that `allocate` gives. */
  async readAsync(allocate: (length: number) => Buffer): Promise<Value> {
    const record = allocate(this.skip());
    const [start, expected] = [this.position - record.length, Buffer.from(this.header.subarray(LENGTH_BYTES))];
    for (let at = 0; at < record.length;) {
      const { bytesRead } = await promisify(read)(
        this.descriptor as number,
        record,
        at,
        record.length - at,
        start + at,
      );
      if (bytesRead === 0) throw new DamagedSpool(this.file);
      at += bytesRead;
    }
    if (!digestOf([record]).equals(expected)) throw new DamagedSpool(this.file);
    return fromRecord(record) as Value;
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
  }

  private fill(bytes: Buffer, position: number): Buffer {
    for (let at = 0; at < bytes.length;) {
      const count = this.descriptor && readSync(this.descriptor, bytes, at, bytes.length - at, position + at);
      if (!count) throw new DamagedSpool(this.file);
      at += count;
    }
    return bytes;
  }
}

/** Yields the records whose index `isWanted` accepts. The others are skipped without being read. */
export function* readSpool<Value>(
  file: string,
  isWanted: (at: number) => boolean = () => true,
): Generator<Value, void> {
  if (!existsSync(file)) throw new TreemillError(`${file} is missing.`);
  const reader = new SpoolReader<Value>(file);
  try {
    for (let at = 0; !reader.isAtEnd; at++) {
      if (isWanted(at)) yield reader.read();
      else reader.skip();
    }
  } finally {
    reader.close();
  }
}
