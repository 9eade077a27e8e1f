import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Piscina } from "piscina";
import { messageOf, TreemillError } from "../core/errors.js";
import { packageRoot } from "../core/package.js";
import { fillsHeap } from "../parsers/registry.js";
import type { MinedBatch } from "./batch-miner.js";
import type { Batch } from "./batches.js";
import type { Settings } from "./config/types.js";
import { createShutdown, shutDown, type Shutdown } from "./shutdown.js";

// Finished batches wait for the ones before them, so this bounds the memory that a slow file can tie up.
const BATCHES_AHEAD_PER_THREAD = 3;

// Pages that are never written cost nothing. A buffer that one huge batch made grow is let go.
const BUFFER_BYTES = 4 << 20;
const LARGEST_KEPT_BUFFER = 16 << 20;

/**
 * Chunks travel in shared buffers that go round and round. Transferring would fault in fresh pages for each, and
 * once a thread has detached any buffer, V8 adds a check to every access to a typed array.
 */
export interface Task {
  readonly batch: Batch;
  readonly memory: readonly SharedArrayBuffer[];
}

export interface WorkerSetup {
  readonly settings: Settings;
  readonly shutdown: Shutdown;
  readonly keepsRoll: boolean;
}

/** An error loses its class between threads, so a failure that the worker understands comes back as a value. */
export type Outcome = MinedBatch | { readonly failure: unknown };

export function threadCount({ numOfThreads }: Settings, batches: readonly Batch[]): number {
  return Math.max(1, Math.min(numOfThreads || availableParallelism(), batches.length));
}

/** Mines batches on worker threads, and yields them in the order given. Each one's bytes last until the next. */
export async function* mineInOrder(
  batches: readonly Batch[],
  settings: Settings,
  { keepsRoll = false } = {},
): AsyncGenerator<[Batch, MinedBatch]> {
  const threads = threadCount(settings, batches);
  const shutdown = createShutdown();
  const pool = new Piscina<Task, Outcome>({
    filename: join(packageRoot, "dist", "worker.js"),
    workerData: { settings, shutdown, keepsRoll } satisfies WorkerSetup,
    // A fixed size, because a worker that is stopped for being idle loses its compiled code and its tokens.
    minThreads: threads,
    maxThreads: threads,
    recordTiming: false,
    resourceLimits: {
      // A tree is freed when the young generation is next collected, so a small one keeps memory flat.
      maxYoungGenerationSizeMb: fillsHeap(settings.parser.name) ? 96 : 12,
      // For the parsers that recurse. Only the part that is used takes memory.
      stackSizeMb: 256,
    },
    // A worker that blocks between tasks never runs its event loop, which a plugin's console.log needs.
    atomics: "disabled",
  });
  // A worker's death also rejects its task, which is where it is reported.
  pool.on("error", () => undefined);
  const running: Promise<MinedBatch>[] = [];
  const spare: (readonly SharedArrayBuffer[])[] = [];
  const allocate = (): SharedArrayBuffer[] =>
    Array.from({ length: 1 + [settings.storage].flat().length }, () => new SharedArrayBuffer(BUFFER_BYTES));
  let started = 0;
  try {
    for (const batch of batches) {
      while (started < batches.length && running.length < threads * BATCHES_AHEAD_PER_THREAD) {
        const task = run(pool, { batch: batches[started++], memory: spare.pop() ?? allocate() });
        // Its failure is thrown when its turn comes.
        task.catch(() => undefined);
        running.push(task);
      }
      const mined = await (running.shift() as Promise<MinedBatch>);
      yield [batch, mined];
      const memory = [mined.metadata, ...mined.chunks.map(({ bytes }) => bytes)].map(
        ({ buffer }) => buffer as SharedArrayBuffer,
      );
      if (memory.every(({ byteLength }) => byteLength <= LARGEST_KEPT_BUFFER)) spare.push(memory);
    }
  } finally {
    await shutDown(shutdown);
    await pool.destroy();
  }
}

async function run(pool: Piscina<Task, Outcome>, task: Task): Promise<MinedBatch> {
  const outcome = await pool.run(task).catch((cause: unknown) => {
    const { files } = task.batch;
    const place = files.length === 1 ? files[0].path : `a file from ${files[0].path} to ${files.at(-1)?.path}`;
    throw new TreemillError(`A worker died on ${place}: ${messageOf(cause)}.`, { cause });
  });
  if ("failure" in outcome) throw new TreemillError(messageOf(outcome.failure), { cause: outcome.failure });
  return outcome;
}
