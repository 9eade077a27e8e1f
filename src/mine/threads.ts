// The worker threads of mining. This imports little, so that the CLI can start them before it loads the rest of itself.
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Worker, type MessagePort } from "node:worker_threads";
import { packageRoot } from "../core/package.js";
import { usableCores } from "../runtime/cores.js";

/** More would mostly go unused on a small input, and a large one does not notice the wait. */
const MOST_STARTED_EARLY = 2;

const startedEarly: Thread[] = [];

/** Answers one message at a time, and keeps the process alive only meanwhile. */
export class Thread {
  private readonly worker: Worker;
  private readonly ended = new AbortController();

  constructor(fillsHeap: boolean) {
    const file = pathToFileURL(join(packageRoot, "dist", "worker.js"));
    // A worker inherits Node's flags, and under --input-type it cannot start from a file.
    this.worker = new Worker(`import(${JSON.stringify(file)})`, {
      eval: true,
      resourceLimits: {
        // A tree is freed when the young generation is next collected, so a small one keeps memory flat.
        maxYoungGenerationSizeMb: fillsHeap ? 96 : 24,
        // For the parsers that recurse. Only the part that is used takes memory.
        stackSizeMb: 256,
      },
    });
    this.worker.on("error", (error) => this.ended.abort(error));
    this.worker.on("exit", (code) => this.ended.abort(new Error(`worker exited with code: ${code}`)));
    this.worker.unref();
  }

  /** Rejects with the cause of the worker's death. */
  async ask(message: unknown, port: MessagePort): Promise<unknown> {
    const { signal } = this.ended;
    this.worker.postMessage(message, [port]);
    this.worker.ref();
    try {
      const [answer] = (await once(this.worker, "message", { signal })) as unknown[];
      return answer;
    } catch (error) {
      throw signal.reason ?? error;
    } finally {
      // A worker that is being stopped must hold the process until it has.
      if (!signal.aborted) this.worker.unref();
    }
  }

  async stop(): Promise<void> {
    this.ended.abort(new Error("The run has ended."));
    await this.worker.terminate();
  }
}

export function startThreadsEarly(): void {
  while (startedEarly.length < Math.min(usableCores(), MOST_STARTED_EARLY)) startedEarly.push(new Thread(false));
}

export function openThreads(count: number, fillsHeap: boolean): Thread[] {
  const threads = startedEarly.splice(0, fillsHeap ? 0 : count);
  for (const unused of startedEarly.splice(0)) void unused.stop();
  while (threads.length < count) threads.push(new Thread(fillsHeap));
  return threads;
}
