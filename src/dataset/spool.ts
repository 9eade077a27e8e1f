// A spool is a file of values, for work that does not fit in memory. Each record has a header with its length and checksum.
// Records that belong together, as the parts of one batch do, form a group: all but the last are marked as continued.
import { createCipheriv } from "node:crypto";
import { closeSync, existsSync, fstatSync, openSync, read, readSync, renameSync } from "node:fs";
import { promisify } from "node:util";
import { TreemillError } from "../core/errors.js";
import { GrowingFile } from "./growing-file.js";
import { fromRecord, toRecord } from "./spool-record.js";

export const SPOOL_VERSION = 4;

const LENGTH_BYTES = 6;
const DIGEST_BYTES = 9;
const DIGEST_START = LENGTH_BYTES + 1;
const HEADER_BYTES = DIGEST_START + DIGEST_BYTES;
// Below this, joining a record's parts costs less than a write for each.
const SMALL_RECORD_BYTES = 1 << 16;

const readAt = promisify(read);

/** GMAC is the fastest checksum that Node has. It only has to detect damage, so its key is no secret. */
function digestOf(parts: readonly Uint8Array[], continues: boolean): Buffer {
  const mac = createCipheriv("aes-128-gcm", new Uint8Array(16), new Uint8Array(12).fill(Number(continues)));
  for (const part of parts) mac.setAAD(part);
  mac.final();
  return mac.getAuthTag().subarray(0, DIGEST_BYTES);
}

/** A spool that is being written. It can be read meanwhile, and resumed at an earlier length. */
export class Spool<Value> {
  readonly file: GrowingFile;
  /** Where each value starts, and where the last one ends. */
  private readonly bounds = [0];

  constructor(path: string) {
    this.file = new GrowingFile(path);
  }

  get count(): number {
    return this.bounds.length - 1;
  }

  get bytes(): number {
    return this.bounds[this.count];
  }

  append(value: Value, continues = false): void {
    const parts = toRecord(value);
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUIntLE(length, 0, LENGTH_BYTES);
    header[LENGTH_BYTES] = Number(continues);
    header.set(digestOf(parts, continues), DIGEST_START);
    const all = [header, ...parts];
    for (const part of length < SMALL_RECORD_BYTES ? [Buffer.concat(all)] : all) this.file.append(part);
    this.bounds.push(this.file.length);
  }

  *read(from = 0): Generator<Value, void> {
    if (from < this.count) yield* new SpoolReader<Value>(this.file.path, this.bounds[from], this.bytes).values();
  }

  /** The records that a stopped run left after this one's, up to the byte `end` or the first that is damaged. */
  *leftovers(end?: number): Generator<{ record: Buffer; end: number; share: number }, void> {
    const reader = new SpoolReader(this.file.path, this.bytes, end);
    try {
      while (!reader.isAtEnd)
        yield { record: reader.check(), end: reader.position, share: reader.position / reader.size };
    } catch (error) {
      if (!(error instanceof DamagedSpool)) throw error;
    } finally {
      reader.close();
    }
  }

  /** Takes over the next leftover record, which ends at `end`. */
  adopt(end: number): void {
    this.bounds.push(end);
    this.file.length = end;
  }

  /** If the file is intact up to `bytes`, returns a function that adopts those records. */
  verify(bytes: number): (() => void) | undefined {
    const ends = Array.from(this.leftovers(bytes), ({ end }) => end);
    return (ends.at(-1) ?? this.bytes) < bytes ? undefined : () => ends.forEach((end) => this.adopt(end));
  }
}

/** Writes a small spool so that a kill leaves the old one or the whole new one. */
export function writeSpool<Value>(file: string, values: readonly Value[]): void {
  const spool = new Spool<Value>(`${file}.part`);
  try {
    for (const value of values) spool.append(value);
  } finally {
    spool.file.close();
  }
  renameSync(spool.file.path, file);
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

  /** Whether the group of the record last passed has another. */
  get continues(): boolean {
    return this.header[LENGTH_BYTES] !== 0;
  }

  /** Returns the record's length. Like every method that reads, it may throw a DamagedSpool. */
  skip(): number {
    const length = this.fill(this.header, this.position).readUIntLE(0, LENGTH_BYTES);
    if (this.position + HEADER_BYTES + length > Math.min(this.end, this.size)) throw new DamagedSpool(this.file);
    this.position += HEADER_BYTES + length;
    return length;
  }

  check(): Buffer {
    const length = this.skip();
    const record = this.fill(Buffer.allocUnsafeSlow(length), this.position - length);
    if (!digestOf([record], this.continues).equals(this.header.subarray(DIGEST_START)))
      throw new DamagedSpool(this.file);
    return record;
  }

  read(): Value {
    return fromRecord(this.check()) as Value;
  }

  /** Yields the records of the groups whose index `isWanted` accepts, and closes the file. The others are skipped unread. */
  *values(isWanted: (at: number) => boolean = () => true): Generator<Value, void> {
    try {
      for (let at = 0; !this.isAtEnd; at += Number(!this.continues)) {
        if (isWanted(at)) yield this.read();
        else this.skip();
      }
    } finally {
      this.close();
    }
  }

  /** Advances at once, and reads the record off the main thread, into the buffer that `allocate` gives. */
  async readAsync(allocate: (length: number) => Buffer): Promise<Value> {
    const record = allocate(this.skip());
    const [start, expected] = [this.position - record.length, Buffer.from(this.header.subarray(DIGEST_START))];
    const { continues } = this;
    for (let at = 0; at < record.length;) {
      const { bytesRead } = await readAt(this.descriptor as number, record, at, record.length - at, start + at);
      if (bytesRead === 0) throw new DamagedSpool(this.file);
      at += bytesRead;
    }
    if (!digestOf([record], continues).equals(expected)) throw new DamagedSpool(this.file);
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

export function* readSpool<Value>(file: string, isWanted?: (at: number) => boolean): Generator<Value, void> {
  if (!existsSync(file)) throw new TreemillError(`${file} is missing.`);
  yield* new SpoolReader<Value>(file).values(isWanted);
}
