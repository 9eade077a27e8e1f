import { rmSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { NEWLINE } from "../../core/bytes.js";
import { plural } from "../../core/counting.js";
import type { Manifest } from "../../dataset/manifest.js";
import { openDataset } from "../../dataset/open-dataset.js";
import { OutputFolder } from "../../dataset/output-folder.js";
import type { Chunk } from "../../dataset/storage.js";
import type { MinedBatch } from "../../mine/batch-miner.js";
import type { Batch } from "../../mine/batches.js";
import { loadSteps } from "../../mine/steps.js";
import { writeDataset } from "../../mine/write-dataset.js";
import type { StudyContext } from "./events.js";
import type { Share } from "./intersection.js";
import type { MinedParser } from "./mining.js";
import { readSpool } from "./spool.js";
import { keyOf, readRecord, RECORDS, writeRecord } from "./study-folder.js";

/** What a manifest counts the samples under that the intersection took out. */
const NOT_COMMON = "lost by another parser";

/** Writes a parser's dataset of the common samples, unless it is there. */
export async function writeCommonDataset(
  parser: MinedParser,
  { places }: Share,
  commonKey: string,
  context: StudyContext,
): Promise<Manifest> {
  const { study, input, folder, onStep, signal } = context;
  const step = { step: "write", parser: parser.name } as const;
  const outputDir = folder.dataset(parser.name);
  const recordFile = folder.step(parser.name, RECORDS.dataset);
  const { skipped, warnings } = input.sources;
  const keyWith = ({ checksums }: Manifest): string => keyOf(parser.key, commonKey, skipped, checksums);
  const earlier = wholeDataset(outputDir);
  if (earlier && readRecord<string>(recordFile) === keyWith(earlier)) {
    onStep?.({ ...step, state: "kept" });
    return earlier;
  }

  onStep?.({ ...step, state: "started" });
  async function* batches(): AsyncGenerator<[Batch, MinedBatch]> {
    let at = 0;
    for (const mined of readSpool<MinedBatch>(parser.spools.batches)) {
      // Lets a signal in.
      await setImmediate();
      signal?.throwIfAborted();
      yield [input.batches[at], selectSamples(mined, places[at])];
      onStep?.({ ...step, state: "running", share: ++at / places.length });
    }
  }
  rmSync(outputDir, { recursive: true, force: true });
  const config = { input: study.input, outputDir, ...parser.config };
  const content = { config, steps: await loadSteps(config), skipped, warnings, batches: batches() };
  const { manifest } = await writeDataset(new OutputFolder(outputDir, false), content);
  await writeRecord(recordFile, keyWith(manifest));
  onStep?.({ ...step, state: "finished", detail: plural(manifest.counts.samples.written, "sample") });
  return manifest;
}

function wholeDataset(folder: string): Manifest | undefined {
  try {
    return openDataset(folder).manifest;
  } catch {
    return undefined;
  }
}

function selectSamples(mined: MinedBatch, places: Int32Array): MinedBatch {
  const { samples } = mined.counts;
  const left = samples.written - places.length;
  const dropped = left > 0 ? { ...samples.dropped, [NOT_COMMON]: left } : samples.dropped;
  return {
    ...mined,
    chunks: mined.chunks.map((chunk) => select(chunk, places)),
    metadata: select({ bytes: mined.metadata, ends: lineEnds(mined.metadata), dictionary: null }, places).bytes,
    counts: { ...mined.counts, samples: { ...samples, written: places.length, dropped } },
  };
}

/** Always a copy, since writers read bytes as integers, which must be aligned. */
function select({ bytes, ends, dictionary }: Chunk, places: Int32Array): Chunk {
  const selected = new Uint8Array(bytes.length);
  let length = 0;
  const selectedEnds = Array.from(places, (place) => {
    const sample = bytes.subarray(ends[place - 1] ?? 0, ends[place]);
    selected.set(sample, length);
    return (length += sample.length);
  });
  return { bytes: selected.subarray(0, length), ends: selectedEnds, dictionary };
}

function lineEnds(bytes: Uint8Array): number[] {
  const ends: number[] = [];
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) ends.push(at + 1);
  return ends;
}
