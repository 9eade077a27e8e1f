import { rmSync } from "node:fs";
import { join } from "node:path";
import { plural } from "../core/counting.js";
import { MANIFEST_FILE, type Manifest } from "../dataset/manifest.js";
import { SKIPPED_FILE } from "../dataset/metadata.js";
import { openDataset } from "../dataset/open-dataset.js";
import { DATASET } from "../dataset/dataset-kind.js";
import { removeIfEmpty } from "../runtime/output/moves.js";
import { Output } from "../runtime/output/output.js";
import { readSpool } from "../dataset/spool.js";
import { replay } from "../mine/split/replay.js";
import type { MinedBatch } from "../mine/batch-collector.js";
import { loadSteps } from "../mine/steps.js";
import { writeDataset, type DatasetContent } from "../mine/write-dataset.js";
import type { StudyContext } from "./events.js";
import type { Intersection, ParserSamples } from "./intersection.js";
import type { MinedParser } from "./mining.js";
import { hashOf } from "../runtime/hash.js";
import { readJson } from "../runtime/output/whole-file.js";
import { datasetFolder, RECORDS, stepFile, writeRecord } from "./study-files.js";

/** The reason that a manifest gives for the samples that are not common to all parsers. */
const NOT_COMMON = "lost by another parser";

/** Writes a parser's dataset of the common samples, unless it is there. */
export async function writeCommonDataset(
  parser: MinedParser,
  { places }: ParserSamples,
  { key: commonKey, assignment, idsByBatch: ids }: Intersection,
  context: StudyContext,
): Promise<Manifest> {
  const { study, input, onStep, signal } = context;
  const step = { step: "write", parser: parser.name } as const;
  const outputDir = datasetFolder(study, parser.name);
  const recordFile = stepFile(study, parser.name, RECORDS.dataset);
  const { skipped, warnings } = input.leftovers;
  const keyWith = ({ checksums }: Manifest): string =>
    hashOf(
      parser.key,
      commonKey,
      parser.config.split,
      parser.config.deduplicate,
      parser.config.gzip,
      skipped,
      checksums,
    );
  const earlier = wholeDataset(outputDir);
  if (earlier && readJson<string>(recordFile) === keyWith(earlier)) {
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
  if (!hasManifest(outputDir)) {
    // The study wrote this folder, so a damaged dataset in it can be cleared by the names that a dataset has.
    const folders = [
      ...new Set(input.batches.map(({ language }) => language)),
      ...[parser.config.storage].flat().map(({ name }) => name),
    ];
    for (const name of [MANIFEST_FILE, SKIPPED_FILE, ...folders])
      rmSync(join(outputDir, name), { recursive: true, force: true });
  }
  const config = { input: study.input, outputDir, ...parser.config };
  const content = { config, steps: await loadSteps(config), skipped, warnings, noun: input.noun, fill };
  const { manifest } = await writeDataset(openOutput(outputDir), content, { signal });
  await writeRecord(recordFile, keyWith(manifest));
  onStep?.({ ...step, state: "finished", detail: plural(manifest.counts.samples.written, "sample") });
  return manifest;
}

export async function removeDataset(folder: string): Promise<void> {
  if (hasManifest(folder)) await openOutput(folder).remove();
  removeIfEmpty(folder);
}

/** It names no inputs, since the study has checked its whole folder against them. */
function openOutput(folder: string): Output {
  return Output.folder(folder, DATASET, { inputs: [], force: true });
}

function hasManifest(folder: string): boolean {
  return readJson<Manifest>(join(folder, MANIFEST_FILE))?.checksums !== undefined;
}

export function wholeDataset(folder: string): Manifest | undefined {
  try {
    return openDataset(folder).manifest;
  } catch {
    return undefined;
  }
}
