import type { Holdout } from "../dataset/sample.js";
import type { Source } from "./sources/find-sources.js";

// Large enough that passing it between threads costs little, small enough that its output fits in memory many times.
const BATCH_BYTES = 256 * 1024;
const BATCH_FILES = 128;

/** Files of one language and holdout, which a worker mines into one chunk for each storage. */
export interface Batch {
  readonly language: string;
  readonly holdout: Holdout;
  readonly files: Source[];
  bytes: number;
}

/** The boundaries depend on the sorted files alone, never on the number of threads. */
export function planBatches(files: readonly Source[]): Batch[] {
  const batches: Batch[] = [];
  for (const file of files) {
    const { language, holdout, bytes } = file;
    let batch = batches.at(-1);
    const isFull = batch && (batch.bytes + bytes > BATCH_BYTES || batch.files.length === BATCH_FILES);
    if (isFull || batch?.language !== language || batch.holdout !== holdout) {
      batch = { language, holdout, files: [], bytes: 0 };
      batches.push(batch);
    }
    batch.files.push(file);
    batch.bytes += bytes;
  }
  return batches;
}
