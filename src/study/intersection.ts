import { createHash } from "node:crypto";
import { count } from "../core/counting.js";
import { PARTLY_PARSED, type Skipped } from "../dataset/metadata.js";
import { holdouts as allHoldouts, type Holdout } from "../dataset/sample.js";
import { readSpool } from "../dataset/spool.js";
import type { Source } from "../inputs/source.js";
import type { SourceBatch } from "../mine/batches.js";
import { assignSamples, type Assignment } from "../mine/split/assignment.js";
import { CorpusIndex } from "../mine/split/corpus-index.js";
import { isKept } from "../mine/split/destinations.js";
import { treeMeasures } from "../tree/metrics.js";
import type { SpooledIndex } from "./mining-task.js";
import type { MinedParser } from "./mining.js";
import type { Losses, LossReason } from "./report/types.js";

/** A line of lost.jsonl: a sample that a parser lacks and another has. */
export interface Lost {
  readonly parser: string;
  readonly id: string;
  readonly reason: string;
  readonly message?: string;
}

/** How one parser's samples relate to the common ones. */
export interface ParserSamples {
  /** For each batch, where its common samples are among the parser's own. */
  readonly places: Int32Array[];
  /** `countTree` of each of the intersection's `ids`, end to end. */
  readonly treeCounts: Int32Array;
  readonly lost: Lost[];
  /** How many of `lost` every other parser has. */
  lostAlone: number;
  /** How many common samples have another label than under the first parser. */
  otherLabels: number;
}

export interface Intersection {
  /** The samples that every parser has, in the first parser's order, without the copies that are dropped. */
  readonly ids: readonly string[];
  /** The source of each of `ids`. */
  readonly sources: readonly Source[];
  /** The common ids of each batch, copies included. */
  readonly idsByBatch: readonly (readonly string[])[];
  /** The holdouts and dropped copies. The first parser's tokens and labels decide them for all parsers. */
  readonly assignment: Assignment;
  /** A digest of the samples and their holdouts. */
  readonly key: string;
  readonly holdouts: Partial<Record<Holdout, number>>;
  readonly fromAnyParser: number;
  /** How many common samples are dropped as copies. */
  readonly copies: number;
  /** In the order of the parsers. */
  readonly byParser: readonly (ParserSamples & { readonly losses: Losses })[];
}

const WIDTH = treeMeasures.length;

/** A sample lies in the same batch under every parser, so this needs one batch of each at a time. */
export function intersect(
  parsers: readonly MinedParser[],
  batches: readonly SourceBatch[],
  warn: (message: string) => void,
): Intersection {
  const [{ config }] = parsers;
  const corpusIndex = new CorpusIndex(config.seed);
  const mostCommon = Math.min(...parsers.map(({ samples }) => samples));
  const byParser = parsers.map((): ParserSamples => ({
    places: [],
    treeCounts: new Int32Array(mostCommon * WIDTH),
    lost: [],
    lostAlone: 0,
    otherLabels: 0,
  }));
  const readers = parsers.map(({ spools }) => readSpool<SpooledIndex>(spools.indexes));
  const ids: string[] = [];
  const idsByBatch: string[][] = [];
  const sources: Source[] = [];
  let fromAnyParser = 0;
  try {
    for (const batch of batches) {
      const indexes = readers.map((reader) => reader.next().value as SpooledIndex);
      const placesById = indexes.map((sampleIndex) => new Map(sampleIndex.ids.map((id, place) => [id, place])));
      const reasonsOf = indexes.map(lossReasons);
      const common: string[] = [];
      for (const id of new Set(indexes.flatMap((sampleIndex) => sampleIndex.ids))) {
        fromAnyParser++;
        const lacking = [...parsers.keys()].filter((parser) => !placesById[parser].has(id));
        if (lacking.length === 0) common.push(id);
        if (lacking.length === 1) byParser[lacking[0]].lostAlone++;
        const holder = placesById.findIndex((own) => own.has(id));
        const source = batch.files[indexes[holder].sources[placesById[holder].get(id) as number]];
        if (lacking.length === 0) sources.push(source);
        for (const parser of lacking)
          byParser[parser].lost.push({ parser: parsers[parser].name, id, ...reasonsOf[parser](id, source.path) });
      }

      const places = placesById.map((own) => Int32Array.from(common, (id) => own.get(id) as number));
      for (const [parser, own] of byParser.entries()) {
        const { treeCounts, labels } = indexes[parser];
        own.places.push(places[parser]);
        places[parser].forEach((place, at) => {
          own.treeCounts.set(treeCounts.slice(place * WIDTH, (place + 1) * WIDTH), (ids.length + at) * WIDTH);
          if (labels[place] !== indexes[0].labels[places[0][at]]) own.otherLabels++;
        });
      }
      for (const id of common) ids.push(id);
      idsByBatch.push(common);
      corpusIndex.add(batch, indexes[0], places[0]);
    }
  } finally {
    for (const reader of readers) reader.return();
  }

  const assignment = assignSamples(corpusIndex, config, warn);
  const destinations = Buffer.concat(assignment.destinations);
  const holdouts = {};
  for (const destination of destinations) if (isKept(destination)) count(holdouts, allHoldouts[destination]);
  const hash = createHash("sha256").update(destinations);
  for (const common of idsByBatch) hash.update(JSON.stringify(common));
  const stays = (sample: number): boolean => sample < destinations.length && isKept(destinations[sample]);
  const keptIds = ids.filter((_, at) => stays(at));
  return {
    ids: keptIds,
    sources: sources.filter((_, at) => stays(at)),
    idsByBatch,
    assignment,
    key: hash.digest("hex"),
    holdouts,
    fromAnyParser,
    copies: destinations.filter((destination) => !isKept(destination)).length,
    byParser: byParser.map((own) => ({
      ...own,
      losses: summarizeLosses(own, keptIds.length),
      treeCounts: own.treeCounts.filter((_, at) => stays(Math.floor(at / WIDTH))),
    })),
  };
}

/** Returns a function that says why a batch has no sample with an id. */
function lossReasons(index: SpooledIndex): (id: string, path: string) => Pick<Lost, "reason" | "message"> {
  const skips = new Map<string, Skipped>(index.skipped.map((skip) => [skip.id ?? skip.path, skip]));
  return (id, path) => {
    const drop = index.dropped.get(id);
    if (drop) return { reason: `dropped: ${drop}` };
    const skip = skips.get(id) ?? skips.get(path);
    if (!skip) return { reason: "not found" };
    const reason =
      skip.reason === PARTLY_PARSED
        ? "not found in a partly parsed file"
        : `${skip.id ? "" : "file "}skipped: ${skip.reason}`;
    return { reason, message: skip.message };
  };
}

function summarizeLosses({ lost, lostAlone }: ParserSamples, common: number): Losses {
  const reasons = new Map<string, LossReason>();
  for (const { id, reason, message } of lost) {
    const known = reasons.get(reason) ?? { reason, count: 0, example: { id, message } };
    reasons.set(reason, { ...known, count: known.count + 1 });
  }
  return {
    lost: lost.length,
    lostAlone,
    share: lost.length / (lost.length + common),
    reasons: [...reasons.values()].sort((one, other) => other.count - one.count),
  };
}
