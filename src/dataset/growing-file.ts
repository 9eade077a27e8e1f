import { closeSync, constants, fstatSync, ftruncateSync, mkdirSync, openSync, write, writeSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";

/** An append-only file. Bytes on disk past `length` are from a run that was stopped, and are cut off. */
export class GrowingFile {
  length = 0;
  private descriptor: number | undefined;

  constructor(readonly path: string) {}

  /** Creates the file, or truncates it to `length`. */
  open(): number {
    if (this.descriptor !== undefined) return this.descriptor;
    mkdirSync(dirname(this.path), { recursive: true });
    this.descriptor = openSync(this.path, constants.O_WRONLY | constants.O_CREAT);
    // Only if needed: ext4 flushes on `close` any file that was truncated to nothing, even a new one, which is slow.
    if (fstatSync(this.descriptor).size !== this.length) ftruncateSync(this.descriptor, this.length);
    return this.descriptor;
  }

  append(bytes: Uint8Array): void {
    const descriptor = this.open();
    for (let at = 0; at < bytes.length;) at += writeSync(descriptor, bytes, at, bytes.length - at, this.length + at);
    this.length += bytes.length;
  }

  /** Writes off the main thread. Do nothing else with the file until it has finished. */
  async appendAsync(bytes: Uint8Array): Promise<void> {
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
