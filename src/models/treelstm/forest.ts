// A batch of trees, ordered for the TreeLSTM. A leaf's state depends only on its type and token, so each distinct one is
// worked out once, and all leaves reach their parents in one step. The inner nodes then go by depth, the deepest first,
// which puts the inner children of each level in the level just before it.
import type { StoredNode } from "../../dataset/storage.js";
import type { BatchLayout } from "../nn/layout.js";

export interface Level {
  readonly count: number;
  /** For each node of the level before, its parent in this one. */
  readonly parents: Int32Array;
}

/** Plain data. An input is a distinct pair of a type and a token. Inner nodes are numbered level by level. */
export interface Forest {
  readonly levels: readonly Level[];
  readonly innerInputs: Int32Array;
  readonly leafInputs: Int32Array;
  readonly leafParents: Int32Array;
  /** For each slot, its node: a leaf's input, or the number of inputs plus an inner node's number. */
  readonly slots: Int32Array;
}

/** Each tree is in pre-order and has more than one node. `inputs[tree][node]` is below `inputCount`. */
export function orderForest(
  trees: readonly (readonly StoredNode[])[],
  inputs: readonly (readonly number[])[],
  inputCount: number,
  layout: BatchLayout,
): Forest {
  const byDepth: { tree: number; node: number; parent: number }[][] = [];
  for (let level = trees.map((_, tree) => ({ tree, node: 0, parent: -1 })); level.length > 0;) {
    byDepth.push(level);
    level = level.flatMap(({ tree, node }, parent) =>
      trees[tree][node].children
        .filter((child) => trees[tree][child].children.length > 0)
        .map((child) => ({ tree, node: child, parent })),
    );
  }
  byDepth.reverse();

  const inner = byDepth.flat();
  const slots = new Int32Array(layout.slots);
  const leafInputs: number[] = [];
  const leafParents: number[] = [];
  for (const [number, { tree, node }] of inner.entries()) {
    slots[layout.starts[tree] + node] = inputCount + number;
    for (const child of trees[tree][node].children) {
      if (trees[tree][child].children.length > 0) continue;
      slots[layout.starts[tree] + child] = inputs[tree][child];
      leafInputs.push(inputs[tree][child]);
      leafParents.push(number);
    }
  }
  return {
    levels: byDepth.map(({ length }, at) => ({
      count: length,
      parents: Int32Array.from(byDepth[at - 1] ?? [], ({ parent }) => parent),
    })),
    innerInputs: Int32Array.from(inner, ({ tree, node }) => inputs[tree][node]),
    leafInputs: Int32Array.from(leafInputs),
    leafParents: Int32Array.from(leafParents),
    slots,
  };
}
