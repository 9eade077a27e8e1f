import { createHash } from "node:crypto";
import { count } from "../core/counting.js";
import { holdouts as allHoldouts, type Holdout } from "../dataset/sample.js";
import { assignSamples, type Assignment } from "../mine/split/assignment.js";
import { CorpusIndex } from "../mine/split/corpus-index.js";
import { isKept } from "../mine/split/destinations.js";
import type { SourceBatch } from "../mine/batches.js";
import type { Source } from "../inputs/source.js";
import { readSpool } from "../dataset/spool.js";
import { treeMeasures } from "../tree/metrics.js";
import { explainer, type Lost } from "./losses.js";
import type { SpooledIndex } from "./mining-task.js";
import type { MinedParser } from "./mining.js";

/** One parser's part in the intersection. */
export interface Share {
  /** For each batch, where its common samples are among the parser's own. */
  readonly places: Int32Array[];
  /** `countTree` of each of the intersection's `ids`, end to end. */
  readonly treeCounts: Int32Array;
  readonly lost: Lost[];
  /** How many of those every other parser has. */
  lostAlone: number;
  /** How many common samples have another label than under the first parser. */
  otherLabels: number;
}

export interface Intersection {
  /** The samples that every parser has, in the first parser's order, without the copies that are dropped. */
  readonly ids: readonly string[];
  /** Of each of those. */
  readonly sources: readonly Source[];
  /** With the copies, batch by batch. */
  readonly idsByBatch: readonly (readonly string[])[];
  /** The first parser's tokens and labels decide it for all. */
  readonly assignment: Assignment;
  /** Stands for the samples and their holdouts. */
  readonly key: string;
  readonly holdouts: Partial<Record<Holdout, number>>;
  readonly fromAnyParser: number;
  /** How many of those that every parser has are dropped as copies. */
  readonly copies: number;
  /** In the order of the parsers. */
  readonly shares: readonly Share[];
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
  const shares = parsers.map((): Share => ({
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
      const explainers = indexes.map(explainer);
      const common: string[] = [];
      for (const id of new Set(indexes.flatMap((sampleIndex) => sampleIndex.ids))) {
        fromAnyParser++;
        const lacking = [...parsers.keys()].filter((parser) => !placesById[parser].has(id));
        if (lacking.length === 0) common.push(id);
        if (lacking.length === 1) shares[lacking[0]].lostAlone++;
        const holder = placesById.findIndex((own) => own.has(id));
        const source = batch.files[indexes[holder].sources[placesById[holder].get(id) as number]];
        if (lacking.length === 0) sources.push(source);
        for (const parser of lacking)
          shares[parser].lost.push({ parser: parsers[parser].name, id, ...explainers[parser](id, source.path) });
      }

      const places = placesById.map((own) => Int32Array.from(common, (id) => own.get(id) as number));
      for (const [parser, share] of shares.entries()) {
        const { treeCounts, labels } = indexes[parser];
        share.places.push(places[parser]);
        places[parser].forEach((place, at) => {
          share.treeCounts.set(treeCounts.slice(place * WIDTH, (place + 1) * WIDTH), (ids.length + at) * WIDTH);
          if (labels[place] !== indexes[0].labels[places[0][at]]) share.otherLabels++;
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
  return {
    ids: ids.filter((_, at) => stays(at)),
    sources: sources.filter((_, at) => stays(at)),
    idsByBatch,
    assignment,
    key: hash.digest("hex"),
    holdouts,
    fromAnyParser,
    copies: destinations.filter((destination) => !isKept(destination)).length,
    shares: shares.map((share) => ({
      ...share,
      treeCounts: share.treeCounts.filter((_, at) => stays(Math.floor(at / WIDTH))),
    })),
  };
}
