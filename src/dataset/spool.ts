// A file of values, each as V8 serializes it, after its length and the start of its SHA-1.
import { createHash } from "node:crypto";
import { closeSync, fsyncSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { deserialize, serialize } from "node:v8";
import { messageOf, TreemillError } from "../core/errors.js";

export const SPOOL_VERSION = 2;

const LENGTH_BYTES = 6;
const DIGEST_BYTES = 10;
const HEADER_BYTES = LENGTH_BYTES + DIGEST_BYTES;

function digestOf(bytes: Uint8Array): Buffer {
  return createHash("sha1").update(bytes).digest().subarray(0, DIGEST_BYTES);
}

export class SpoolWriter<Value> {
  private readonly descriptor: number;

  constructor(file: string) {
    mkdirSync(dirname(file), { recursive: true });
    this.descriptor = openSync(file, "w");
  }

  write(value: Value): void {
    const bytes = serialize(value);
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUIntLE(bytes.length, 0, LENGTH_BYTES);
    header.set(digestOf(bytes), LENGTH_BYTES);
    for (const part of [header, bytes]) writeFileSync(this.descriptor, part);
  }

  /** For a spool that a later run will read. */
  flush(): void {
    fsyncSync(this.descriptor);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

/** Those that `isWanted` refuses, by their number from 0, are passed over unread. */
export function* readSpool<Value>(
  file: string,
  isWanted: (at: number) => boolean = () => true,
): Generator<Value, void> {
  const descriptor = openSync(file, "r");
  const header = Buffer.alloc(HEADER_BYTES);
  const readValue = (position: number, length: number): Value => {
    try {
      const bytes = Buffer.allocUnsafeSlow(length);
      return deserialize(bytes.subarray(0, readSync(descriptor, bytes, { position }))) as Value;
    } catch (error) {
      throw new TreemillError(`${file} is damaged (${messageOf(error)}). Delete it, and run again.`);
    }
  };
  try {
    for (let position = 0, at = 0; readSync(descriptor, header, { position }) > 0; at++) {
      const length = header.readUIntLE(0, LENGTH_BYTES);
      if (isWanted(at)) yield readValue(position + HEADER_BYTES, length);
      position += HEADER_BYTES + length;
    }
  } finally {
    closeSync(descriptor);
  }
}
