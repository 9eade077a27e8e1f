// Scores vectors by what they find. Each sample is a query, and the samples that share its label are the right ones.
import { setImmediate } from "node:timers/promises";
import { TreemillError } from "../core/errors.js";
import { piecesOf } from "../core/pieces.js";
import { WordCounter } from "../core/word-counter.js";
import { mapAtR, mrr } from "../metrics/ranking.js";
import type { Figures } from "./scoring.js";
import { CLEAR_DEVIATIONS, LEAST_VARIETY, type Verdict } from "./verdict.js";

export const SEARCH_METRICS = [mrr.name, mapAtR.name];

const NEAREST_KEPT = 10;
const QUERIES_AT_ONCE = 64;

export interface SearchSet {
  readonly labels: readonly string[];
  readonly vectors: readonly Float32Array[];
  /** The vector of each label, as a query. Without them, each sample looks for the others of its class. */
  readonly queries?: ReadonlyMap<string, Float32Array>;
}

export interface QueryResult {
  /** The place of its sample. */
  readonly at: number;
  /** Of the first right sample, from 1. */
  readonly rank: number;
  /** Places of samples, the nearest first. */
  readonly nearest: readonly number[];
  /** The cosine of the nearest. */
  readonly similarity: number;
  /** The negative log of the right samples' share of a softmax. */
  readonly loss: number;
  /** By SEARCH_METRICS: its own, and those expected of a random order. */
  readonly figures: readonly number[];
  readonly chance: readonly number[];
}

export function unitVector(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

export function dot(one: Float32Array, other: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += one[at] * other[at];
  return sum;
}

/** Embeds each distinct label once. */
export async function queriesOf(
  labels: readonly string[],
  embed: (labels: string[]) => Promise<Float32Array[]>,
): Promise<Map<string, Float32Array>> {
  const queries = new Map<string, Float32Array>();
  for (const some of piecesOf([...new Set(labels)], QUERIES_AT_ONCE))
    (await embed(some)).forEach((vector, at) => queries.set(some[at], vector));
  return queries;
}

/** A sample that is alone in its class has nothing to find, and gets no result. `onPause` may throw, to stop it. */
export async function searchAll(
  { labels, vectors, queries }: SearchSet,
  temperature = 1,
  onPause?: () => Promise<void>,
): Promise<QueryResult[]> {
  const units = vectors.map(unitVector);
  const chances = new Map<number, number[]>();
  const results: QueryResult[] = [];
  const cosines = new Float64Array(units.length);
  for (const [at, label] of labels.entries()) {
    if (at % QUERIES_AT_ONCE === 0) await setImmediate().then(onPause);
    const query = queries ? unitVector(queries.get(label) as Float32Array) : units[at];
    const others = [...labels.keys()].filter((other) => queries !== undefined || other !== at);
    const isRight = (other: number): number => Number(labels[other] === label);
    const right = others.filter(isRight);
    if (right.length === 0) continue;
    for (const other of others) cosines[other] = dot(query, units[other]);
    // A tie counts against the model, or equal vectors could score by the order of the data.
    const order = others.sort((one, other) => cosines[other] - cosines[one] || isRight(one) - isRight(other));
    let [found, precisions] = [0, 0];
    for (let place = 0; place < right.length; place++) if (isRight(order[place])) precisions += ++found / (place + 1);
    const rank = order.findIndex(isRight) + 1;
    if (!chances.has(right.length)) chances.set(right.length, chanceOf(right.length, order.length));
    results.push({
      at,
      rank,
      nearest: order.slice(0, NEAREST_KEPT),
      similarity: cosines[order[0]],
      loss: logSumOf(order, cosines, temperature) - logSumOf(right, cosines, temperature),
      figures: [100 / rank, (100 * precisions) / right.length],
      chance: chances.get(right.length) as number[],
    });
  }
  if (results.length === 0)
    throw new TreemillError("No two of the samples share a class, so none has a clone to find.");
  return results;
}

function logSumOf(places: readonly number[], cosines: Float64Array, temperature: number): number {
  const most = places.reduce((best, at) => Math.max(best, cosines[at]), -1);
  return (
    most / temperature + Math.log(places.reduce((sum, at) => sum + Math.exp((cosines[at] - most) / temperature), 0))
  );
}

/** The expected MRR and MAP@R of a random order. */
function chanceOf(right: number, all: number): number[] {
  let [reciprocal, noneYet, precisions] = [0, 1, 0];
  for (let rank = 1; rank <= all - right + 1; rank++) {
    const isHere = right / (all - rank + 1);
    reciprocal += (noneYet * isHere) / rank;
    noneYet *= 1 - isHere;
  }
  for (let rank = 1; rank <= right; rank++) precisions += (1 + ((rank - 1) * (right - 1)) / (all - 1 || 1)) / rank;
  return [100 * reciprocal, (100 * precisions) / all];
}

export const meanOf = (values: readonly number[]): number => values.reduce((sum, own) => sum + own, 0) / values.length;

export function searchFigures(results: readonly QueryResult[], key: "figures" | "chance" = "figures"): Figures {
  return Object.fromEntries(SEARCH_METRICS.map((name, at) => [name, meanOf(results.map((own) => own[key][at]))]));
}

/** The baseline is a random order, which is all that equal vectors can give. */
export function judgeSearch(results: readonly QueryResult[], labels: readonly string[], metric: string): Verdict {
  const counter = new WordCounter(1);
  for (const { nearest } of results) counter.add(labels[nearest[0]]);
  const [[label, count]] = counter.commonest();
  const others = results.filter(({ at }) => labels[at] !== label).length;
  const place = SEARCH_METRICS.indexOf(metric);
  const leads = results.map(({ figures, chance }) => figures[place] - chance[place]);
  const lead = meanOf(leads);
  const error = Math.sqrt(meanOf(leads.map((own) => (own - lead) ** 2)) / (leads.length - 1 || 1));
  const isCollapsed = count > 1 && results.length - count < LEAST_VARIETY * others;
  return {
    isCollapsed,
    beatsBaseline: others === 0 ? null : leads.length > 1 && lead > CLEAR_DEVIATIONS * error,
    commonestAnswer: { label, share: count / results.length },
    metric,
    score: searchFigures(results)[metric] as number,
    baseline: { label: null, score: searchFigures(results, "chance")[metric] as number },
  };
}
