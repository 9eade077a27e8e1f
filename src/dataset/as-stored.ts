import type { StepConfig } from "../core/step.js";
import { tracePath } from "../tree/path-contexts.js";
import type { Range } from "../tree/positions.js";
import { storedToken, type Sample } from "./sample.js";
import type { EncoderContext, DecodedSample, StoredContext, StoredNode } from "./storage.js";
import { DIRECTIONS, DOWN, TOP, UP } from "./storages/code2vec-writer.js";
import { findContexts, isPathStorage } from "./storages/path-storage.js";
import { tokens, tokensOf } from "./storages/tokens.js";

/** What a built-in storage would write of a sample and read back. Throws a SkipError where it has too many paths. */
export function asStored(sample: Sample, storage: StepConfig, context: EncoderContext): DecodedSample {
  const { label, tree, lines } = sample;
  const rangeOf = (node: number): Range => lines.range(tree.start[node], tree.end[node]);
  if (storage.name === tokens.name) return { label, tokens: tokensOf(sample, storage.asWritten === true) };
  if (!isPathStorage(storage)) {
    const ast = Array.from({ length: tree.nodeCount }, (_, node): StoredNode => {
      return { token: storedToken(sample, node), typeLabel: tree.typeOf(node), children: [] };
    });
    for (let node = 1; node < tree.nodeCount; node++) ast[tree.parent[node]].children.push(node);
    return { label, ast, rangesAt: (place) => [rangeOf(place)] };
  }

  const found = findContexts(sample, storage, context).slice();
  const spell = contextSpeller(sample, storage.name === "code2vec");
  const at = (place: number): StoredContext => spell(found.subarray(3 * place, 3 * place + 3));
  return {
    label,
    contexts: { length: found.length / 3, at },
    rangesAt: (place) => [found[3 * place], found[3 * place + 2]].map(rangeOf),
  };
}

/** Turns a left leaf, a top and a right leaf into text. */
export function contextSpeller(sample: Sample, withDirections = false): (context: Int32Array) => StoredContext {
  const { tree } = sample;
  const nodes = new Int32Array(tree.nodeCount);
  return ([left, top, right]) => {
    const steps = nodes.subarray(0, tracePath(tree.parent, left, top, right, nodes));
    const topStep = steps.indexOf(top);
    const path = Array.from(steps, (node, step) => {
      const direction = step < topStep ? UP : step === topStep ? TOP : DOWN;
      return withDirections ? `${tree.typeOf(node)} ${DIRECTIONS[direction]}` : tree.typeOf(node);
    });
    return { start: storedToken(sample, left), path, end: storedToken(sample, right) };
  };
}
