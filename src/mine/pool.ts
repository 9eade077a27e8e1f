import { once } from "node:events";
import { join } from "node:path";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { Piscina } from "piscina";
import { messageOf, TreemillError, UsageError } from "../core/errors.js";
import { packageRoot } from "../core/package.js";
import { fillsHeap } from "../languages/parsers.js";
import { usableCores } from "../runtime/cores.js";
import type { MinedBatch } from "./batch-collector.js";
import type { SourceBatch } from "./batches.js";
import type { Settings } from "./settings/types.js";
import { createShutdown, shutDown, type Shutdown } from "./shutdown.js";

// Finished batches wait for the ones before them, so this bounds the memory that a slow file can tie up.
const BATCHES_AHEAD_PER_THREAD = 3;

// Pages that are never written cost nothing. A buffer that has grown for one huge batch is not reused.
const BUFFER_BYTES = 4 << 20;
const LARGEST_KEPT_BUFFER = 16 << 20;

/**
 * Workers write into shared buffers, which are reused. Transferring a buffer would cost page faults for each batch, and
 * once a thread has detached any buffer, V8 adds a check to every access to a typed array.
 */
export interface WorkerTask {
  readonly batch: SourceBatch;
  readonly memory: readonly SharedArrayBuffer[];
  /** The worker sends each part but the last over this, and goes on when it gets an answer. */
  readonly port: MessagePort;
}

export interface WorkerSetup {
  readonly settings: Settings;
  readonly shutdown: Shutdown;
  readonly measuresTrees: boolean;
}

/** An error loses its class between threads, so a failure that the worker understands comes back as a value. */
export type WorkerResult = MinedBatch | { readonly failure: unknown; readonly isUsage: boolean };

export function threadCount({ numOfThreads }: Settings, batchCount: number): number {
  return Math.max(1, Math.min(numOfThreads || usableCores(), batchCount));
}

/**
 * Mines batches on worker threads, and yields them in the order given, a large one in several parts. The bytes of each
 * are valid until the next is asked for.
 */
export async function* mineInOrder(
  batches: AsyncIterable<SourceBatch>,
  settings: Settings,
  { threads, measuresTrees = false }: { readonly threads: number; readonly measuresTrees?: boolean },
): AsyncGenerator<[SourceBatch, MinedBatch]> {
  const shutdown = createShutdown();
  const pool = new Piscina<WorkerTask, WorkerResult>({
    filename: join(packageRoot, "dist", "worker.js"),
    workerData: { settings, shutdown, measuresTrees } satisfies WorkerSetup,
    // A fixed size, because a worker that is stopped for being idle loses its compiled code and its tokens.
    minThreads: threads,
    maxThreads: threads,
    recordTiming: false,
    resourceLimits: {
      // A tree is freed when the young generation is next collected, so a small one keeps memory flat.
      maxYoungGenerationSizeMb: fillsHeap(settings.parser.name) ? 96 : 24,
      // For the parsers that recurse. Only the part that is used takes memory.
      stackSizeMb: 256,
    },
    // A worker that blocks between tasks never runs its event loop, which a plugin's console.log needs.
    atomics: "disabled",
  });
  // A worker's death also rejects its task, which is where it is reported.
  pool.on("error", () => undefined);
  const running: [SourceBatch, Promise<MinedBatch>, MessagePort][] = [];
  const spare: (readonly SharedArrayBuffer[])[] = [];
  const allocate = (): SharedArrayBuffer[] =>
    Array.from({ length: 1 + [settings.storage].flat().length }, () => new SharedArrayBuffer(BUFFER_BYTES));
  async function* next(): AsyncGenerator<[SourceBatch, MinedBatch]> {
    const [batch, task, port] = running[0];
    let mined: MinedBatch;
    do {
      mined = await Promise.race([task, once(port, "message").then(([part]) => part as MinedBatch)]);
      yield [batch, mined];
      if (mined.continues) port.postMessage(null);
    } while (mined.continues);
    void running.shift();
    port.close();
    const memory = [mined.metadata, ...mined.chunks.map(({ bytes }) => bytes)].map(
      ({ buffer }) => buffer as SharedArrayBuffer,
    );
    if (memory.every(({ byteLength }) => byteLength <= LARGEST_KEPT_BUFFER)) spare.push(memory);
  }
  try {
    for await (const batch of batches) {
      const { port1, port2 } = new MessageChannel();
      const task = run(pool, { batch, memory: spare.pop() ?? allocate(), port: port2 });
      // Its failure is thrown when its turn comes.
      task.catch(() => undefined);
      if (running.push([batch, task, port1]) === threads * BATCHES_AHEAD_PER_THREAD) yield* next();
    }
    while (running.length > 0) yield* next();
  } finally {
    for (const [, , port] of running) port.close();
    await shutDown(shutdown);
    await pool.destroy();
  }
}

async function run(pool: Piscina<WorkerTask, WorkerResult>, task: WorkerTask): Promise<MinedBatch> {
  const outcome = await pool.run(task, { transferList: [task.port] }).catch((cause: unknown) => {
    const { files } = task.batch;
    const place = files.length === 1 ? files[0].path : `a file from ${files[0].path} to ${files.at(-1)?.path}`;
    throw new TreemillError(
      `A worker died on ${place}: ${messageOf(cause)}. What was mined is kept, and --resume goes on with it.`,
      { cause },
    );
  });
  if (!("failure" in outcome)) return outcome;
  throw new (outcome.isUsage ? UsageError : TreemillError)(messageOf(outcome.failure), { cause: outcome.failure });
}
