import { withPlainChecksums } from "../dataset/gzip/plain-checksums.js";
import type { Manifest } from "../dataset/manifest.js";
import { wholeDataset, writeCommonDataset } from "./common-dataset.js";
import { intersect, type Intersection } from "./intersection.js";
import { summarizeLosses } from "./losses.js";
import { keptMining, mineWith, type MinedParser } from "./mining.js";
import type { OpenStudy } from "./open-study.js";
import { checkHoldouts } from "./readiness.js";
import { hashOf } from "../runtime/hash.js";
import { readJson } from "../runtime/output/whole-file.js";
import { datasetFolder, datasetsRecordFile, writeRecord } from "./study-files.js";
import { fairnessWarnings, nothingInCommon } from "./warnings.js";

/** Each list has an item for each parser. */
export interface Datasets {
  readonly parsers: readonly MinedParser[];
  readonly intersection: Intersection;
  readonly losses: readonly ReturnType<typeof summarizeLosses>[];
  readonly manifests: readonly Manifest[];
  /** The manifests with checksums as without gzip, so that turning gzip on or off retrains nothing. */
  readonly forTraining: readonly Manifest[];
}

export interface DatasetsRecord extends Pick<Datasets, "forTraining"> {
  readonly key: string;
}

/** Does every step before the training. */
export async function makeDatasets(opened: OpenStudy): Promise<Datasets> {
  const { context } = opened;
  const { study, input, onWarning, signal } = context;
  // One at a time, since each is timed.
  const parsers: MinedParser[] = [];
  for (const parser of opened.parsers) parsers.push(await mineWith(parser, context));

  const intersection = intersect(parsers, input.batches, (warning) => onWarning?.(warning));
  const { ids, byParser, holdouts } = intersection;
  const losses = byParser.map(({ lost, lostAlone }) => summarizeLosses(lost, lostAlone, ids.length));
  if (ids.length === 0) throw nothingInCommon(parsers, losses);
  for (const warning of fairnessWarnings(parsers, intersection, losses)) onWarning?.(warning);
  checkHoldouts(context, (holdout) => holdout in holdouts, "no sample that every parser has is");

  const manifests: Manifest[] = [];
  for (const [at, parser] of parsers.entries())
    manifests.push(await writeCommonDataset(parser, byParser[at], intersection, context));
  const asPlain = (manifest: Manifest, at: number): Promise<Manifest> =>
    withPlainChecksums(datasetFolder(study, parsers[at].name), manifest, signal);
  const forTraining = study.models.length > 0 ? await Promise.all(manifests.map(asPlain)) : [];
  await writeRecord<DatasetsRecord>(datasetsRecordFile(study), { key: datasetsKey(opened, manifests), forTraining });
  return { parsers, intersection, losses, manifests, forTraining };
}

/** Tells, without reading any spool, whether `makeDatasets` has nothing to do. */
export function keptDatasets(opened: OpenStudy): DatasetsRecord | undefined {
  const { context, parsers } = opened;
  const record = readJson<DatasetsRecord>(datasetsRecordFile(context.study));
  const manifests = parsers.map(({ name }) => wholeDataset(datasetFolder(context.study, name)));
  return record?.key === datasetsKey(opened, manifests) ? record : undefined;
}

function datasetsKey({ context, parsers }: OpenStudy, manifests: readonly (Manifest | undefined)[]): string {
  const { study, input } = context;
  // The key includes each mining's result, which changes whenever it is done again.
  const afterMining = { ...context, force: false, remine: [] };
  return hashOf(
    parsers.map((parser) => [
      parser.name,
      parser.key,
      { ...parser.config, numOfThreads: 0 },
      keptMining(parser, afterMining),
    ]),
    manifests.map((manifest) => manifest?.checksums),
    input.leftovers.skipped,
    study.models.length > 0,
  );
}
