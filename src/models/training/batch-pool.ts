import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Piscina } from "piscina";
import { packageRoot } from "../../core/package.js";
import type { Minibatch, NetworkConfig } from "../network-spec.js";
import { usableCores } from "../../runtime/cores.js";
import type { SampleFile } from "./sample-file.js";
import type { TrainingData } from "./training-data.js";

type SetName = "train" | "val";

export interface BatchWorkerSetup extends NetworkConfig {
  readonly files: Readonly<Record<SetName, SampleFile>>;
}

export interface BatchTask {
  readonly set: SetName;
  readonly lines: Int32Array;
  readonly epoch: number;
}

const BATCHES_AHEAD_PER_THREAD = 3;
// One thread keeps up with this many cores of arithmetic. Each holds its own copy of the vocabularies.
const CORES_PER_THREAD = 8;
const MOST_THREADS = 4;

/** Reads and packs batches on other threads, while this one computes. */
export class BatchPool {
  private readonly threads = Math.min(MOST_THREADS, Math.ceil(usableCores() / CORES_PER_THREAD));
  private readonly batchSize: number;
  private readonly pool: Piscina<BatchTask, Minibatch>;

  constructor({ config, storage, words }: NetworkConfig, { train, val }: TrainingData) {
    this.batchSize = config.batchSize;
    this.pool = new Piscina({
      filename: join(packageRoot, "dist", "batch-worker.js"),
      workerData: { config, storage, words, files: { train: train.file, val: val.file } } satisfies BatchWorkerSetup,
      minThreads: this.threads,
      maxThreads: this.threads,
      // A native backend blocks this thread, so a worker must have its next tasks in hand.
      concurrentTasksPerWorker: BATCHES_AHEAD_PER_THREAD,
      recordTiming: false,
    });
    // A worker's death also rejects its task, which is where it is reported.
    this.pool.on("error", () => undefined);
  }

  /** The batches of these lines, in order. */
  async *batches(set: SetName, lines: Int32Array, epoch: number): AsyncGenerator<Minibatch> {
    const { batchSize } = this;
    const running: Promise<Minibatch>[] = [];
    for (let next = 0; next < lines.length || running.length > 0;) {
      while (next < lines.length && running.length < this.threads * BATCHES_AHEAD_PER_THREAD) {
        const task = this.pool.run({ set, lines: lines.slice(next, (next += batchSize)), epoch });
        // Its failure is thrown when its turn comes.
        task.catch(() => undefined);
        running.push(task);
      }
      // Signals and timers get their turn here.
      await setImmediate();
      yield await (running.shift() as Promise<Minibatch>);
    }
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
