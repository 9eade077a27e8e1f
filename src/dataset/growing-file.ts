import { closeSync, constants, fstatSync, ftruncateSync, mkdirSync, openSync, write, writeSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";

/** A file that is only added to. What lies on disk past `length` is from a run that was stopped, and is cut off. */
export class GrowingFile {
  length = 0;
  private descriptor: number | undefined;

  constructor(readonly path: string) {}

  /** Makes the file, or cuts it back. */
  open(): number {
    if (this.descriptor !== undefined) return this.descriptor;
    mkdirSync(dirname(this.path), { recursive: true });
    this.descriptor = openSync(this.path, constants.O_WRONLY | constants.O_CREAT);
    // ext4 writes out at `close` any file that was cut to nothing, even a new one.
    if (fstatSync(this.descriptor).size !== this.length) ftruncateSync(this.descriptor, this.length);
    return this.descriptor;
  }

  append(bytes: Uint8Array): void {
    const descriptor = this.open();
    for (let at = 0; at < bytes.length;) at += writeSync(descriptor, bytes, at, bytes.length - at, this.length + at);
    this.length += bytes.length;
  }

  /** On one of Node's own threads. Nothing else may be done with the file until it ends. */
  async appendAside(bytes: Uint8Array): Promise<void> {
    const descriptor = this.open();
    for (let at = 0; at < bytes.length;)
      at += (await promisify(write)(descriptor, bytes, at, bytes.length - at, this.length + at)).bytesWritten;
    this.length += bytes.length;
  }

  close(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
