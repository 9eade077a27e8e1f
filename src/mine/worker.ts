import { once } from "node:events";
import { parentPort } from "node:worker_threads";
import { UsageError } from "../core/errors.js";
import { BatchMiner } from "./batch-miner.js";
import type { WorkerResult, WorkerTask, WorkerSetup } from "./pool.js";
import { loadSteps } from "./steps.js";
import { atShutdown, hasBegun } from "./shutdown.js";

let setup: WorkerSetup | undefined;
let miner: BatchMiner | undefined;

parentPort?.on("message", (task: WorkerTask) => void mineBatch(task).then((result) => parentPort?.postMessage(result)));

async function mineBatch({ batch, memory, port, ...task }: WorkerTask): Promise<WorkerResult> {
  try {
    setup ??= task.setup;
    const { settings, shutdown, measuresTrees } = setup as WorkerSetup;
    if (!miner) {
      const created = (miner = new BatchMiner(settings, await loadSteps(settings), measuresTrees));
      atShutdown(shutdown, () => created.close());
    }
    if (hasBegun(shutdown)) throw new Error("The run has ended.");
    return await miner.mine(batch, memory, (part) => {
      port.postMessage(part);
      return once(port, "message");
    });
  } catch (failure) {
    return { failure, isUsage: failure instanceof UsageError };
  }
}
