// A file of values, each as V8 serializes it, after its length.
import { closeSync, fsyncSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { deserialize, serialize } from "node:v8";
import { messageOf, TreemillError } from "../../core/errors.js";

const LENGTH_BYTES = 6;

export class SpoolWriter<Value> {
  private readonly descriptor: number;

  constructor(file: string) {
    mkdirSync(dirname(file), { recursive: true });
    this.descriptor = openSync(file, "w");
  }

  write(value: Value): void {
    const bytes = serialize(value);
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUIntLE(bytes.length, 0, LENGTH_BYTES);
    for (const part of [length, bytes]) writeFileSync(this.descriptor, part);
  }

  close(): void {
    fsyncSync(this.descriptor);
    closeSync(this.descriptor);
  }
}

export function* readSpool<Value>(file: string): Generator<Value, void> {
  const descriptor = openSync(file, "r");
  const length = Buffer.alloc(LENGTH_BYTES);
  const readValue = (): Value => {
    try {
      const bytes = Buffer.alloc(length.readUIntLE(0, LENGTH_BYTES));
      readSync(descriptor, bytes);
      return deserialize(bytes) as Value;
    } catch (error) {
      throw new TreemillError(`${file} is damaged (${messageOf(error)}). Delete it, and run the study again.`);
    }
  };
  try {
    while (readSync(descriptor, length) > 0) yield readValue();
  } finally {
    closeSync(descriptor);
  }
}
