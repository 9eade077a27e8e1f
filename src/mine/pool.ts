import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Piscina } from "piscina";
import { packageRoot } from "../core/package.js";
import type { MinedBatch } from "./batch-miner.js";
import type { Batch } from "./batches.js";
import type { Settings } from "./config/types.js";

// Finished batches wait for the ones before them, so this bounds the memory that a slow file can tie up.
const BATCHES_AHEAD_PER_THREAD = 4;

export function threadCount({ numOfThreads }: Settings, batches: readonly Batch[]): number {
  return Math.max(1, Math.min(numOfThreads || availableParallelism(), batches.length));
}

/** Mines batches on worker threads, and yields them in the order given. */
export async function* mineInOrder(batches: readonly Batch[], settings: Settings): AsyncGenerator<[Batch, MinedBatch]> {
  const threads = threadCount(settings, batches);
  const pool = new Piscina<Batch, MinedBatch>({
    filename: join(packageRoot, "dist", "worker.js"),
    workerData: settings,
    // A fixed size, because a worker that is stopped for being idle loses its compiled code and its tokens.
    minThreads: threads,
    maxThreads: threads,
    recordTiming: false,
  });
  // A worker's death also rejects its task, which is where it is reported.
  pool.on("error", () => undefined);
  const running: Promise<MinedBatch>[] = [];
  let started = 0;
  try {
    for (const batch of batches) {
      while (started < batches.length && running.length < threads * BATCHES_AHEAD_PER_THREAD) {
        const task = pool.run(batches[started++]);
        // Its failure is thrown when its turn comes.
        task.catch(() => undefined);
        running.push(task);
      }
      yield [batch, await (running.shift() as Promise<MinedBatch>)];
    }
  } finally {
    await pool.destroy();
  }
}
