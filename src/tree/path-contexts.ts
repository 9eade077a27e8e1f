import { Random } from "../core/random.js";
import { pathFinderFor, type PathLimits } from "./path-finder.js";
import type { Tree } from "./tree.js";

export interface PathContext {
  /** The nodes from the left leaf, up over the top, down to the right leaf. */
  readonly nodes: readonly number[];
  readonly top: number;
}

export interface PathContextOptions extends Partial<PathLimits> {
  /** Take a uniform sample of at most this many. */
  readonly cap?: number | null;
  readonly seed?: number;
  /** A sample's id. With the seed, it decides which contexts a cap keeps. */
  readonly id?: string;
}

/** A tree's path contexts as objects, in the order that the path storages write them. */
export function pathContexts(tree: Tree, options: PathContextOptions = {}): PathContext[] {
  const { length = 9, width = 2, cap = null, seed = 0, id = "" } = options;
  const finder = pathFinderFor(tree);
  finder.load(tree, { length, width });
  const contexts = finder.list(cap, new Random(seed, id));
  const nodes = new Int32Array(tree.nodeCount);
  return Array.from({ length: contexts.length / 3 }, (_, context) => {
    const [left, top, right] = contexts.subarray(3 * context, 3 * context + 3);
    return { nodes: Array.from(nodes.subarray(0, tracePath(tree.parent, left, top, right, nodes))), top };
  });
}

/** Puts the nodes of a path in `nodes`, in order, and returns how many. */
export function tracePath(parent: Int32Array, left: number, top: number, right: number, nodes: Int32Array): number {
  let length = 0;
  for (let node = left; node !== top; node = parent[node]) nodes[length++] = node;
  nodes[length++] = top;
  for (let node = right; node !== top; node = parent[node]) length++;
  for (let node = right, at = length - 1; node !== top; node = parent[node]) nodes[at--] = node;
  return length;
}
