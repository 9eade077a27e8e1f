import { once } from "node:events";
import { workerData } from "node:worker_threads";
import { UsageError } from "../core/errors.js";
import { BatchMiner } from "./batch-miner.js";
import type { WorkerResult, WorkerTask, WorkerSetup } from "./pool.js";
import { loadSteps } from "./steps.js";
import { atShutdown, hasBegun } from "./shutdown.js";

const { settings, shutdown, measuresTrees } = workerData as WorkerSetup;
let miner: BatchMiner | undefined;

export default async function mineBatch({ batch, memory, port }: WorkerTask): Promise<WorkerResult> {
  try {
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
