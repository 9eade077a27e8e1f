import type { z } from "zod";
import { grouped } from "../../core/counting.js";
import { SkipError } from "../../core/errors.js";
import { withRoom } from "../../core/int-arrays.js";
import { Random } from "../../core/random.js";
import { upperBound, type OptionValues, type Zod } from "../../core/step.js";
import { tracePath } from "../../tree/path-contexts.js";
import { pathFinderFor, type PathLimits } from "../../tree/path-finder.js";
import { NO_TOKEN } from "../../tree/tree.js";
import { storedToken, type Sample } from "../sample.js";
import type { EncoderContext, SampleForm, StoredContext } from "../storage.js";

export interface PathOptions extends PathLimits {
  readonly maxPathContextsPerEntity: number | null;
}

export const pathAliases = { maxPathLength: "length", maxPathWidth: "width" };

export function pathOptions(zod: Zod): Record<keyof PathOptions, z.ZodDefault<z.ZodNullable<z.ZodInt>>> {
  return {
    length: upperBound(zod, 3, 9).describe("The most nodes on a path, both leaves included."),
    width: upperBound(zod, 1, 2).describe("The greatest difference in child position under a path's top node."),
    maxPathContextsPerEntity: upperBound(zod, 1).describe("Keeps a seeded, uniform sample of this many contexts."),
  };
}

/** The left leaf, top and right leaf of each context to store. Valid until the next call. */
export function findContexts(sample: Sample, options: PathOptions, context: EncoderContext): Int32Array {
  const cap = options.maxPathContextsPerEntity;
  const finder = pathFinderFor(sample.tree);
  const total = finder.load(sample.tree, options);
  if (Math.min(total, cap ?? Infinity) > (context.maxPathContexts ?? Infinity)) {
    throw new SkipError(
      "too many paths",
      `it has ${grouped(total)} path contexts, over limits.maxPathContexts; set maxPathContextsPerEntity to keep a sample`,
    );
  }
  return finder.list(cap, new Random(context.seed, sample.id));
}

let isEnd: Int32Array = new Int32Array(1024);
// By a token's id. A long function has most of its tokens many times.
let lastCallWith: Int32Array = new Int32Array(1024);
let calls = 0;

/** The tokens of the nodes at which none of `contexts` ends. `leafIds` spares it looking up those of the leaves. */
export function tokensBeside(contexts: Int32Array, { tree, tokens }: Sample, leafIds?: Int32Array): string[] {
  const { token, size, nodeCount } = tree;
  const marks = (isEnd = withRoom(isEnd, nodeCount).fill(0, 0, nodeCount));
  for (let at = 0; at < contexts.length; at += 3) marks[contexts[at]] = marks[contexts[at + 2]] = 1;
  const found: string[] = [];
  calls = (calls + 1) | 0;
  for (let node = 0; node < nodeCount; node++) {
    if (marks[node] !== 0 || token[node] === NO_TOKEN) continue;
    const id = leafIds && size[node] === 1 ? leafIds[node] : tokens.idOf(tree, node);
    if (id >= lastCallWith.length) lastCallWith = withRoom(lastCallWith, id + 1);
    if (lastCallWith[id] !== calls) found.push(tokens.text(id));
    lastCallWith[id] = calls;
  }
  return found;
}

/** Spells the node at position `step` of a path whose top node is at position `top`. */
type StepSpeller = (type: string, step: number, top: number) => string;

export function contextsForm(spellStep?: StepSpeller): SampleForm {
  return {
    field: "contexts",
    of(sample, options: PathOptions & OptionValues, context) {
      const { label, tree, lines } = sample;
      const found = findContexts(sample, options, context).slice();
      const spell = contextSpeller(sample, spellStep);
      return {
        label,
        contexts: { length: found.length / 3, at: (index) => spell(found.subarray(3 * index, 3 * index + 3)) },
        rangesAt: (index) =>
          [found[3 * index], found[3 * index + 2]].map((leaf) => lines.range(tree.start[leaf], tree.end[leaf])),
      };
    },
  };
}

/** Turns a left leaf, a top and a right leaf into text. */
export function contextSpeller(
  sample: Sample,
  spellStep: StepSpeller = (type) => type,
): (context: Int32Array) => StoredContext {
  const { tree } = sample;
  const nodes = new Int32Array(tree.nodeCount);
  return ([left, top, right]) => {
    const steps = nodes.subarray(0, tracePath(tree.parent, left, top, right, nodes));
    const topStep = steps.indexOf(top);
    const path = Array.from(steps, (node, step) => spellStep(tree.typeOf(node), step, topStep));
    return { start: storedToken(sample, left), path, end: storedToken(sample, right) };
  };
}
