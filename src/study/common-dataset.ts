import { rmSync } from "node:fs";
import { plural } from "../core/counting.js";
import type { Manifest } from "../dataset/manifest.js";
import { openDataset } from "../dataset/open-dataset.js";
import { DATASET } from "../dataset/dataset-kind.js";
import { Output } from "../runtime/output/output.js";
import { readSpool } from "../dataset/spool.js";
import { replay } from "../mine/split/replay.js";
import type { MinedBatch } from "../mine/batch-collector.js";
import { loadSteps } from "../mine/steps.js";
import { writeDataset, type DatasetContent } from "../mine/write-dataset.js";
import type { StudyContext } from "./events.js";
import type { Intersection, Share } from "./intersection.js";
import type { MinedParser } from "./mining.js";
import { keyOf, readRecord, RECORDS, writeRecord } from "./study-folder.js";

/** What a manifest counts the samples under that the intersection took out. */
const NOT_COMMON = "lost by another parser";

/** Writes a parser's dataset of the common samples, unless it is there. */
export async function writeCommonDataset(
  parser: MinedParser,
  { places }: Share,
  { key: commonKey, assignment, idsByBatch: ids }: Intersection,
  context: StudyContext,
): Promise<Manifest> {
  const { study, input, folder, onStep, signal } = context;
  const step = { step: "write", parser: parser.name } as const;
  const outputDir = folder.dataset(parser.name);
  const recordFile = folder.step(parser.name, RECORDS.dataset);
  const { skipped, warnings } = input.leftovers;
  const keyWith = ({ checksums }: Manifest): string =>
    keyOf(
      parser.key,
      commonKey,
      parser.config.split,
      parser.config.deduplicate,
      parser.config.gzip,
      skipped,
      checksums,
    );
  const earlier = wholeDataset(outputDir);
  if (earlier && readRecord<string>(recordFile) === keyWith(earlier)) {
    onStep?.({ ...step, state: "kept" });
    return earlier;
  }

  onStep?.({ ...step, state: "started" });
  const fill: DatasetContent["fill"] = async (finalizer) => {
    await replay(finalizer, {
      read: (isWanted) => readSpool<MinedBatch>(parser.spools.batches, isWanted),
      languages: input.batches.map(({ language }) => language),
      assignment,
      ids: () => ids,
      only: { places, reason: NOT_COMMON },
      onProgress: (share) => onStep?.({ ...step, state: "running", share }),
    });
    return assignment.split;
  };
  rmSync(outputDir, { recursive: true, force: true });
  const config = { input: study.input, outputDir, ...parser.config };
  const content = { config, steps: await loadSteps(config), skipped, warnings, noun: input.noun, fill };
  const { manifest } = await writeDataset(Output.folder(outputDir, DATASET, { inputs: [], force: true }), content, {
    signal,
  });
  await writeRecord(recordFile, keyWith(manifest));
  onStep?.({ ...step, state: "finished", detail: plural(manifest.counts.samples.written, "sample") });
  return manifest;
}

export function wholeDataset(folder: string): Manifest | undefined {
  try {
    return openDataset(folder).manifest;
  } catch {
    return undefined;
  }
}
