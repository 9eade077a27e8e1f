import { rmSync } from "node:fs";
import { join } from "node:path";
import { plural } from "../core/counting.js";
import { withPlainChecksums } from "../dataset/gzip/plain-checksums.js";
import { CARD_FILE, DATASET, MANIFEST_FILE, type Manifest } from "../dataset/manifest.js";
import { SKIPPED_FILE } from "../dataset/metadata.js";
import { openDataset } from "../dataset/open-dataset.js";
import { readSpool } from "../dataset/spool.js";
import type { MinedBatch } from "../mine/batch-collector.js";
import { replay } from "../mine/split/replay.js";
import { loadSteps } from "../mine/steps.js";
import { writeDataset, type DatasetContent } from "../mine/write-dataset.js";
import { hashOf } from "../runtime/hash.js";
import { removeIfEmpty } from "../runtime/output/moves.js";
import { Output } from "../runtime/output/output.js";
import { readJson } from "../runtime/output/whole-file.js";
import type { StudyContext } from "./events.js";
import { intersect, type Intersection, type ParserSamples } from "./intersection.js";
import { keptMining, mineWith, type MinedParser, type PlannedParser } from "./mining.js";
import { checkHoldouts } from "./readiness.js";
import { datasetFolder, datasetsRecordFile, RECORDS, stepFile, writeRecord } from "./study-files.js";
import type { Study } from "./study.js";
import { fairnessWarnings, nothingInCommon } from "./warnings.js";

/** The reason that a manifest gives for the samples that are not common to all parsers. */
const NOT_COMMON = "lost by another parser";

/** Each list has an item for each parser. */
export interface Datasets {
  readonly parsers: readonly MinedParser[];
  readonly intersection: Intersection;
  readonly manifests: readonly Manifest[];
  /** The manifests with checksums as without gzip, so that turning gzip on or off retrains nothing. */
  readonly forTraining: readonly Manifest[];
}

export interface DatasetsRecord extends Pick<Datasets, "forTraining"> {
  readonly key: string;
}

/** Does every step before the training. */
export async function makeDatasets(planned: readonly PlannedParser[], context: StudyContext): Promise<Datasets> {
  const { study, input, onWarning, signal } = context;
  // One at a time, since each is timed.
  const parsers: MinedParser[] = [];
  for (const parser of planned) parsers.push(await mineWith(parser, context));

  const intersection = intersect(parsers, input.batches, (warning) => onWarning?.(warning));
  const { ids, byParser, holdouts } = intersection;
  if (ids.length === 0) throw nothingInCommon(parsers, intersection);
  for (const warning of fairnessWarnings(parsers, intersection)) onWarning?.(warning);
  checkHoldouts(context, (holdout) => holdout in holdouts, "no sample that every parser has is");

  const manifests: Manifest[] = [];
  for (const [at, parser] of parsers.entries())
    manifests.push(await writeCommonDataset(parser, byParser[at], intersection, context));
  const asPlain = (manifest: Manifest, at: number): Promise<Manifest> =>
    withPlainChecksums(datasetFolder(study, parsers[at].name), manifest, signal);
  const forTraining = study.models.length > 0 ? await Promise.all(manifests.map(asPlain)) : [];
  const key = datasetsKey(parsers, manifests, context);
  await writeRecord<DatasetsRecord>(datasetsRecordFile(study), { key, forTraining });
  return { parsers, intersection, manifests, forTraining };
}

export function readDatasetsRecord(study: Study): DatasetsRecord | undefined {
  return readJson(datasetsRecordFile(study));
}

/** Tells, without reading any spool, whether `makeDatasets` has nothing to do. */
export function keptDatasets(parsers: readonly PlannedParser[], context: StudyContext): DatasetsRecord | undefined {
  const record = readDatasetsRecord(context.study);
  const manifests = parsers.map(({ name }) => wholeDataset(datasetFolder(context.study, name)));
  return record?.key === datasetsKey(parsers, manifests, context) ? record : undefined;
}

function datasetsKey(
  parsers: readonly PlannedParser[],
  manifests: readonly (Manifest | undefined)[],
  { study, input }: StudyContext,
): string {
  // The key includes each mining's result, which changes whenever it is done again.
  const minings = parsers.map((parser) => {
    const { name, key, config } = parser;
    return [name, key, { ...config, numOfThreads: 0 }, keptMining(parser, study)];
  });
  const checksums = manifests.map((manifest) => manifest?.checksums);
  return hashOf(minings, checksums, input.leftovers.skipped, study.models.length > 0);
}

/** Writes a parser's dataset of the common samples, unless it is there. */
async function writeCommonDataset(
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
  const { split, deduplicate, gzip } = parser.config;
  const keyWith = ({ checksums }: Manifest): string =>
    hashOf(parser.key, commonKey, split, deduplicate, gzip, skipped, checksums);
  const earlier = wholeDataset(outputDir);
  if (earlier && readJson<string>(recordFile) === keyWith(earlier)) {
    onStep?.({ ...step, state: "kept" });
    return earlier;
  }

  onStep?.({ ...step, state: "started" });
  const languages = input.batches.map(({ language }) => language);
  const fill: DatasetContent["fill"] = async (finalizer) => {
    await replay(finalizer, {
      read: (isWanted) => readSpool<MinedBatch>(parser.spools.batches, isWanted),
      languages,
      assignment,
      ids: () => ids,
      only: { places, reason: NOT_COMMON },
      onProgress: (share) => onStep?.({ ...step, state: "running", share }),
    });
    return assignment.split;
  };
  if (!hasManifest(outputDir)) {
    // The study wrote this folder, so a damaged dataset in it can be cleared by the names that a dataset has.
    const storages = [parser.config.storage].flat().map(({ name }) => name);
    for (const name of new Set([MANIFEST_FILE, CARD_FILE, SKIPPED_FILE, ...languages, ...storages]))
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

function wholeDataset(folder: string): Manifest | undefined {
  try {
    return openDataset(folder).manifest;
  } catch {
    return undefined;
  }
}
