import { move, transferableSymbol, valueSymbol, workerData } from "piscina";
import { BatchMiner, type MinedBatch } from "./batch-miner.js";
import type { Batch } from "./batches.js";
import type { Settings } from "./config/types.js";
import { loadSteps } from "./steps.js";

let miner: BatchMiner | undefined;

export default async function mineBatch(batch: Batch): Promise<unknown> {
  const settings = workerData as Settings;
  miner ??= new BatchMiner(settings, await loadSteps(settings));
  const mined: MinedBatch = await miner.mine(batch);
  return move({ [valueSymbol]: mined, [transferableSymbol]: mined.chunks.map(({ bytes }) => bytes.buffer) });
}
