import { appendFileSync, closeSync, openSync, readSync } from "node:fs";
import type { Random } from "../../core/random.js";

/** Holds lines in a working file, and gives them back in random order. Memory grows by two numbers a line. */
export class ShuffledLines {
  private readonly descriptor: number;
  private readonly offsets = [0];

  constructor(path: string) {
    this.descriptor = openSync(path, "w+");
  }

  add(line: string): void {
    const bytes = Buffer.from(line);
    appendFileSync(this.descriptor, bytes);
    this.offsets.push(this.offsets[this.offsets.length - 1] + bytes.length);
  }

  *read(random: Random): Generator<string> {
    const left = Uint32Array.from({ length: this.offsets.length - 1 }, (_, line) => line);
    for (let count = left.length; count > 0; count--) {
      const drawn = random.below(count);
      const line = left[drawn];
      left[drawn] = left[count - 1];
      const bytes = Buffer.alloc(this.offsets[line + 1] - this.offsets[line]);
      readSync(this.descriptor, bytes, 0, bytes.length, this.offsets[line]);
      yield bytes.toString();
    }
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
