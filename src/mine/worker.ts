import { workerData } from "node:worker_threads";
import { BatchMiner } from "./batch-miner.js";
import type { Settings } from "./config/types.js";
import type { Outcome, Task } from "./pool.js";
import { loadSteps } from "./steps.js";

const settings = workerData as Settings;
let miner: BatchMiner | undefined;

export default async function mineBatch({ batch, memory }: Task): Promise<Outcome> {
  try {
    miner ??= new BatchMiner(settings, await loadSteps(settings));
    return await miner.mine(batch, memory);
  } catch (failure) {
    return { failure };
  }
}
