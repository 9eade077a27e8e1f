import { once } from "node:events";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { messageOf, TreemillError, UsageError } from "../core/errors.js";
import { fillsHeap } from "../languages/parsers.js";
import { usableCores } from "../runtime/cores.js";
import type { MinedBatch } from "./batch-collector.js";
import type { SourceBatch } from "./batches.js";
import type { Settings } from "./settings/types.js";
import { createShutdown, shutDown, type Shutdown } from "./shutdown.js";
import { openThreads, type Thread } from "./threads.js";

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
  /** Comes with a worker's first task. */
  readonly setup?: WorkerSetup;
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
  const pool = new Pool(threads, { settings, shutdown, measuresTrees });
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

/** Gives each task, in turn, to the first thread that is free. */
class Pool {
  private readonly threads: readonly Thread[];
  private readonly idle: Thread[];
  private readonly withoutSetup: Set<Thread>;
  private readonly waiting: ((thread: Thread) => void)[] = [];

  constructor(
    count: number,
    private readonly setup: WorkerSetup,
  ) {
    this.threads = openThreads(count, fillsHeap(setup.settings.parser.name));
    this.idle = [...this.threads];
    this.withoutSetup = new Set(this.threads);
  }

  async run(task: WorkerTask): Promise<WorkerResult> {
    const thread = this.idle.shift() ?? (await new Promise<Thread>((take) => this.waiting.push(take)));
    const setup = this.withoutSetup.delete(thread) ? this.setup : undefined;
    // A thread that dies is not used again: the run ends at its task, and every task that waits comes later.
    const result = (await thread.ask({ ...task, setup } satisfies WorkerTask, task.port)) as WorkerResult;
    const take = this.waiting.shift();
    if (take) take(thread);
    else this.idle.push(thread);
    return result;
  }

  async destroy(): Promise<void> {
    this.waiting.length = 0;
    await Promise.all(this.threads.map((thread) => thread.stop()));
  }
}

async function run(pool: Pool, task: WorkerTask): Promise<MinedBatch> {
  const outcome = await pool.run(task).catch((cause: unknown) => {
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
