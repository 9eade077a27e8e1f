import { workerData } from "node:worker_threads";
import { BatchMiner, type MinedBatch } from "./batch-miner.js";
import type { Settings } from "./config/types.js";
import type { Task } from "./pool.js";
import { loadSteps } from "./steps.js";

const settings = workerData as Settings;
let miner: BatchMiner | undefined;

export default async function mineBatch({ batch, memory }: Task): Promise<MinedBatch> {
  miner ??= new BatchMiner(settings, await loadSteps(settings));
  return miner.mine(batch, memory);
}
