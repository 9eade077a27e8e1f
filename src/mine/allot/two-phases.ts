import { rmSync } from "node:fs";
import type { SplitCounts } from "../../dataset/manifest.js";
import type { MinedBatch } from "../batch-ledger.js";
import type { Batch } from "../batches.js";
import type { Settings } from "../config/types.js";
import type { Finalizer } from "../finalizer.js";
import type { Roll } from "../roll.js";
import { readSpool, SpoolWriter } from "../../dataset/spool.js";
import { allot } from "./allotment.js";
import { Census } from "./census.js";
import { replay } from "./replay.js";

export interface TwoPhases {
  readonly settings: Settings;
  readonly warn: (message: string) => void;
  readonly signal?: AbortSignal;
}

/** Keeps the batches in a working file until the last has come, and then drops copies, splits and writes. */
export async function writeInTwoPhases(
  finalizer: Finalizer,
  batches: AsyncIterable<[Batch, MinedBatch]>,
  { settings, warn, signal }: TwoPhases,
): Promise<SplitCounts | undefined> {
  const output = finalizer.files.under(".");
  const [spool, idSpool] = [output.scratchPath(), output.scratchPath()];
  const census = new Census(settings.seed);
  try {
    const writers = [new SpoolWriter<MinedBatch>(spool), new SpoolWriter<string[]>(idSpool)] as const;
    try {
      for await (const [batch, { roll, ...mined }] of batches) {
        census.add(batch, roll as Roll);
        writers[0].write(mined);
        writers[1].write((roll as Roll).ids);
      }
    } finally {
      for (const writer of writers) writer.close();
    }
    const allotment = allot(census, settings, warn);
    const languages = census.stretches.map(({ language }) => language);
    await replay(finalizer, { spool, languages, allotment, ids: readSpool<string[]>(idSpool), signal });
    return allotment.split;
  } finally {
    for (const file of [spool, idSpool]) rmSync(file, { force: true });
  }
}
