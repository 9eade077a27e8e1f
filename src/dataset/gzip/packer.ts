import { BLOCK_TEXT_BYTES, packBlock } from "./blocks.js";

/** Enough to keep zlib's threads busy while the main thread is. Each holds about 400 KB. */
const BLOCKS_AT_ONCE = 16;
const SMALL_BACKLOG_BYTES = 8 << 20;

/** Whether `gzip: true` compresses a file that is appended to. `path` is relative to the dataset, and has no `.gz`. */
export function isPacked(path: string): boolean {
  return path.includes("/") && !path.endsWith(".parquet");
}

/**
 * Compresses off the main thread, and hands the results over in order. No block spans two adds, so the bytes depend
 * only on the sequence of adds, and a file may be cut after any of them.
 */
export class Packer {
  /** Blocks are spread over these queues in turn, which bounds how many are compressed at once. */
  private readonly lanes = Array.from({ length: BLOCKS_AT_ONCE }, (): Promise<unknown> => Promise.resolve());
  private nextLane = 0;
  /** For each add that is not yet written, oldest first. They never reject. */
  private readonly backlog: Promise<void>[] = [];
  private backlogBytes = 0;
  private failure: { readonly error: unknown } | undefined;

  /** Copies `bytes`, and later calls `write` once, even if they are empty. After a `write` has thrown, no other is called. */
  add(bytes: Uint8Array, write: (packed: Uint8Array) => void): void {
    if (this.failure) return;
    const { length } = bytes;
    const packing = Promise.all(this.pack(Buffer.from(bytes)));
    const written = Promise.allSettled([packing, this.backlog.at(-1)]).then(async () => {
      try {
        if (!this.failure) write(Buffer.concat(await packing));
      } catch (error) {
        this.failure = { error };
      }
      this.backlogBytes -= length;
      void this.backlog.shift();
    });
    this.backlogBytes += length;
    this.backlog.push(written);
  }

  /** Waits until the backlog is small. Throws what a `write` threw. */
  async throttle(): Promise<void> {
    while (this.backlogBytes > SMALL_BACKLOG_BYTES) await this.backlog[0];
    if (this.failure) throw this.failure.error;
  }

  /** Waits until all is written. Throws what a `write` threw. */
  async drain(): Promise<void> {
    while (this.backlog.length > 0) await this.backlog.at(-1);
    if (this.failure) throw this.failure.error;
  }

  private pack(text: Uint8Array): Promise<Uint8Array>[] {
    const blocks: Promise<Uint8Array>[] = [];
    for (let at = 0; at < text.length; at += BLOCK_TEXT_BYTES) {
      const block = this.lanes[this.nextLane].then(() => packBlock(text.subarray(at, at + BLOCK_TEXT_BYTES)));
      this.lanes[this.nextLane] = block;
      this.nextLane = (this.nextLane + 1) % BLOCKS_AT_ONCE;
      blocks.push(block);
    }
    return blocks;
  }
}
