// The worker threads of mining. This imports little, so that the CLI can start them before it loads the rest of itself.
import { join } from "node:path";
import { Piscina } from "piscina";
import { packageRoot } from "../core/package.js";
import { usableCores } from "../runtime/cores.js";

/** More would mostly go unused on a small input, and a large one does not notice the wait. */
const MOST_STARTED_EARLY = 2;

const startedEarly: Piscina[] = [];

export function startThreadsEarly(): void {
  while (startedEarly.length < Math.min(usableCores(), MOST_STARTED_EARLY)) startedEarly.push(startThread(false));
}

/** Each is a pool of one worker, because a pool's size is fixed before the run's number of threads is known. */
export function openThreads<Task, Result>(count: number, fillsHeap: boolean): Piscina<Task, Result>[] {
  const threads = startedEarly.splice(0, fillsHeap ? 0 : count);
  for (const unused of startedEarly.splice(0)) void unused.destroy();
  while (threads.length < count) threads.push(startThread(fillsHeap));
  return threads as Piscina<Task, Result>[];
}

function startThread(fillsHeap: boolean): Piscina {
  const thread = new Piscina({
    filename: join(packageRoot, "dist", "worker.js"),
    // A worker that is stopped for being idle would lose its compiled code and its tokens.
    minThreads: 1,
    maxThreads: 1,
    recordTiming: false,
    resourceLimits: {
      // A tree is freed when the young generation is next collected, so a small one keeps memory flat.
      maxYoungGenerationSizeMb: fillsHeap ? 96 : 24,
      // For the parsers that recurse. Only the part that is used takes memory.
      stackSizeMb: 256,
    },
    // A worker that blocks between tasks never runs its event loop, which a plugin's console.log needs.
    atomics: "disabled",
  });
  // A worker's death also rejects its task, which is where it is reported.
  thread.on("error", () => undefined);
  return thread;
}
