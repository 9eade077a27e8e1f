import { createHash } from "node:crypto";
import { count } from "../../core/counting.js";
import type { Holdout } from "../../dataset/sample.js";
import type { Batch } from "../../mine/batches.js";
import { treeMeasures } from "../../tree/metrics.js";
import { explainer, type Lost } from "./losses.js";
import type { SpooledRoll } from "./mining-task.js";
import type { MinedParser } from "./mining.js";
import { readSpool } from "./spool.js";

/** One parser's part in the intersection. */
export interface Share {
  /** For each batch, where its common samples are among the parser's own. */
  readonly places: Int32Array[];
  /** `countTree` of each common sample, end to end. */
  readonly treeCounts: Int32Array;
  readonly lost: Lost[];
  /** How many of those every other parser has. */
  lostAlone: number;
  /** How many common samples have another label than under the first parser. */
  otherLabels: number;
}

export interface Intersection {
  /** The samples that every parser has, in the first parser's order. */
  readonly ids: readonly string[];
  /** Stands for `ids`. */
  readonly key: string;
  readonly holdouts: Partial<Record<Holdout, number>>;
  readonly fromAnyParser: number;
  /** In the order of the parsers. */
  readonly shares: readonly Share[];
}

const WIDTH = treeMeasures.length;

/** A sample lies in the same batch under every parser, so this needs one batch of each at a time. */
export function intersect(parsers: readonly MinedParser[], batches: readonly Batch[]): Intersection {
  const mostCommon = Math.min(...parsers.map(({ samples }) => samples));
  const shares = parsers.map((): Share => ({
    places: [],
    treeCounts: new Int32Array(mostCommon * WIDTH),
    lost: [],
    lostAlone: 0,
    otherLabels: 0,
  }));
  const readers = parsers.map(({ spools }) => readSpool<SpooledRoll>(spools.rolls));
  const ids: string[] = [];
  const holdouts = {};
  const hash = createHash("sha256");
  let fromAnyParser = 0;
  try {
    for (const { holdout } of batches) {
      const rolls = readers.map((reader) => reader.next().value as SpooledRoll);
      const placesById = rolls.map((roll) => new Map(roll.ids.map((id, place) => [id, place])));
      const explainers = rolls.map(explainer);
      const common: string[] = [];
      for (const id of new Set(rolls.flatMap((roll) => roll.ids))) {
        fromAnyParser++;
        const lacking = [...parsers.keys()].filter((parser) => !placesById[parser].has(id));
        if (lacking.length === 0) common.push(id);
        if (lacking.length === 1) shares[lacking[0]].lostAlone++;
        for (const parser of lacking)
          shares[parser].lost.push({ parser: parsers[parser].name, id, ...explainers[parser](id) });
      }

      const places = placesById.map((own) => Int32Array.from(common, (id) => own.get(id) as number));
      for (const [parser, share] of shares.entries()) {
        const { treeCounts, labels } = rolls[parser];
        share.places.push(places[parser]);
        places[parser].forEach((place, at) => {
          share.treeCounts.set(treeCounts.slice(place * WIDTH, (place + 1) * WIDTH), (ids.length + at) * WIDTH);
          if (labels[place] !== rolls[0].labels[places[0][at]]) share.otherLabels++;
        });
      }
      for (const id of common) ids.push(id);
      hash.update(JSON.stringify(common));
      if (common.length > 0) count(holdouts, holdout, common.length);
    }
  } finally {
    for (const reader of readers) reader.return();
  }
  const trimmed = shares.map((share) => ({ ...share, treeCounts: share.treeCounts.subarray(0, ids.length * WIDTH) }));
  return { ids, key: hash.digest("hex"), holdouts, fromAnyParser, shares: trimmed };
}
