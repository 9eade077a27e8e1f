import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Piscina, type TaskQueue } from "piscina";
import { packageRoot } from "../../core/package.js";
import { isPerThread } from "../backends/registry.js";
import type { NetworkConfig, NetworkSpec } from "../network-spec.js";
import { tasksOf, type SharedState, type Tasks } from "./tasks.js";

export interface WorkerSetup {
  readonly network: NetworkConfig;
  readonly shared: SharedState;
}

type TaskName = Exclude<keyof Tasks, "download" | "close">;
type Input<Name extends TaskName> = Parameters<Tasks[Name]>[0];
type Output<Name extends TaskName> = ReturnType<Tasks[Name]>;

// libtensorflow blocks the main thread, so a thread that packs for it must have its next tasks in hand.
const TASKS_IN_HAND = 3;

/** Runs a network's tasks on other threads. A backend that is one to a process computes on this one, and they only pack. */
export class NetworkPool {
  private readonly pool: Piscina;
  private readonly local?: Tasks;
  private lastLocal: Promise<unknown> = Promise.resolve();

  constructor(
    spec: NetworkSpec,
    shared: SharedState,
    readonly threads: number,
  ) {
    const { config, storage, words, forbidsRepeats } = spec;
    if (!isPerThread(shared.backend)) this.local = tasksOf(spec, shared);
    this.pool = new Piscina({
      filename: join(packageRoot, "dist", "network-worker.js"),
      workerData: { network: { config, storage, words, forbidsRepeats }, shared } satisfies WorkerSetup,
      minThreads: threads,
      maxThreads: threads,
      concurrentTasksPerWorker: this.local ? TASKS_IN_HAND : 1,
      taskQueue: packingLast(),
      stricterFIFO: true,
      recordTiming: false,
    });
    // A worker's death also rejects its task, which is where it is reported.
    this.pool.on("error", () => undefined);
  }

  /** A failure is thrown only to whoever awaits it, so a task may be started ahead and never be needed. */
  start<Name extends TaskName>(name: Name, task: Input<Name>): Output<Name> {
    const { local } = this;
    let result: Promise<unknown>;
    if (local && name !== "pack") {
      // One at a time. Signals and timers get their turn in between.
      result = this.lastLocal = this.lastLocal
        .then(() => setImmediate())
        .then<unknown>(() => local[name](task as never));
    } else {
      result = this.pool.run(task, { name });
    }
    result.catch(() => undefined);
    return result as Output<Name>;
  }

  async download(): Promise<void> {
    await this.local?.download();
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.lastLocal]);
    await this.local?.close();
    await this.pool.destroy();
  }
}

type Queued = NonNullable<ReturnType<TaskQueue["shift"]>>;

/** Packing is for later steps, so it fills the time in which a thread would wait for the others. */
function packingLast(): TaskQueue {
  const [urgent, packing]: Queued[][] = [[], []];
  const queueOf = (task: Queued): Queued[] => ("name" in task && task.name === "pack" ? packing : urgent);
  return {
    get size() {
      return urgent.length + packing.length;
    },
    shift: () => urgent.shift() ?? packing.shift() ?? null,
    push: (task) => queueOf(task).push(task),
    unshift: (task) => queueOf(task).unshift(task),
    remove: (task) => queueOf(task).splice(queueOf(task).indexOf(task), 1),
  };
}
