// What Code2Seq and code2vec share.
import { chooseAscending, type Random } from "../core/random.js";
import type { ContextList, StoredContext } from "../dataset/storage.js";
import type { Selection } from "./architecture.js";
import type { Graph, Summand, Value } from "./nn/graph.js";
import type { BatchLayout } from "./nn/layout.js";
import { matrix, normWeights, type WeightSpecs } from "./nn/weight-specs.js";

// Stands in for a sample with no contexts. No vocabulary has the empty word.
const UNKNOWN_CONTEXT: StoredContext = { start: "", path: [""], end: "" };

export function* eachContext(contexts: ContextList = []): Generator<StoredContext> {
  for (let at = 0; at < contexts.length; at++) yield contexts.at(at) as StoredContext;
}

/** A uniform sample of the contexts, or of those that `isUsable` accepts. */
export function selectContexts(
  contexts: ContextList = [],
  most: number,
  random: Random,
  isUsable?: (context: StoredContext) => boolean,
): Selection<StoredContext> {
  const usable = isUsable && [...eachContext(contexts)].flatMap((context, at) => (isUsable(context) ? at : []));
  const count = usable?.length ?? contexts.length;
  if (count === 0) return { items: [UNKNOWN_CONTEXT], places: [-1] };
  const chosen = new Float64Array(Math.min(count, most));
  chooseAscending(chosen, count, random);
  const places = usable ? chosen.map((index) => usable[index]) : chosen;
  return { items: Array.from(places, (place) => contexts.at(place) as StoredContext), places };
}

/** For each slot of a layout, which of the batch's distinct tokens and paths its context has. */
export interface ContextSlots {
  readonly starts: Int32Array;
  readonly paths: Int32Array;
  readonly ends: Int32Array;
}

export function packContexts(
  samples: readonly (readonly StoredContext[])[],
  layout: BatchLayout,
  indexOfToken: (token: string) => number,
  indexOfPath: (path: readonly string[]) => number,
): ContextSlots {
  const [starts, paths, ends] = [0, 1, 2].map(() => new Int32Array(layout.slots));
  for (const [sample, contexts] of samples.entries()) {
    let slot = layout.starts[sample];
    for (const { start, path, end } of contexts) {
      starts[slot] = indexOfToken(start);
      paths[slot] = indexOfPath(path);
      ends[slot++] = indexOfToken(end);
    }
  }
  return { starts, paths, ends };
}

export function contextWeights(tokenSize: number, pathSize: number, size: number, layerNorm: boolean): WeightSpecs {
  return {
    "context.start": matrix(tokenSize, size),
    "context.path": matrix(pathSize, size),
    "context.end": matrix(tokenSize, size),
    // Without the bias, a context of unknown words would be zero, where the norm's gradient is huge.
    ...(layerNorm && { "context.bias": matrix(1, size), ...normWeights("context.norm", size) }),
  };
}

/** `tanh(norm(W [start; path; end]))` for each slot. W is applied in three parts, to each distinct token and path once. */
export function combineContexts(
  graph: Graph,
  slots: ContextSlots,
  tokens: Value,
  paths: Value,
  { dropout, layerNorm }: { dropout: number; layerNorm: boolean },
): Value {
  const project = (distinct: Value, weight: string, rows: Int32Array): Summand => {
    return { value: graph.linear(graph.dropout(distinct, dropout), weight), rows };
  };
  const sum = graph.add(
    project(tokens, "context.start", slots.starts),
    project(paths, "context.path", slots.paths),
    project(tokens, "context.end", slots.ends),
    ...(layerNorm ? [graph.weight("context.bias")] : []),
  );
  return graph.activate(layerNorm ? graph.layerNorm(sum, "context.norm") : sum, "tanh");
}
