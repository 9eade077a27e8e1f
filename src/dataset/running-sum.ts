import { createHash, type Hash } from "node:crypto";
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import type { Checksum } from "./manifest.js";

let readBack: Buffer | undefined;

/** The checksum of what has been written so far. */
export class RunningSum {
  constructor(
    private readonly hash: Hash = createHash("sha256"),
    public bytes = 0,
  ) {}

  add(data: Uint8Array | string): void {
    this.hash.update(data);
    this.bytes += Buffer.byteLength(data);
  }

  /** Adds a range of a file, or as much of it as exists. */
  addFromFile(file: string, from = 0, to = Infinity): void {
    if (from >= to || !existsSync(file)) return;
    const buffer = (readBack ??= Buffer.allocUnsafeSlow(1 << 20));
    const descriptor = openSync(file, "r");
    try {
      for (let count = 1; count > 0; from += count) {
        count = readSync(descriptor, buffer, 0, Math.min(buffer.length, to - from), from);
        this.add(buffer.subarray(0, count));
      }
    } finally {
      closeSync(descriptor);
    }
  }

  copy(): RunningSum {
    return new RunningSum(this.hash.copy(), this.bytes);
  }

  checksum(): Checksum {
    return { bytes: this.bytes, sha256: this.hash.copy().digest("hex") };
  }
}
