import type { Budget } from "./budget.js";

/** Between steps. */
export const controlKinds = ["flow", "flowTrue", "flowFalse", "flowException", "controls"] as const;
/** Between names. */
export const dataKinds = ["reaches", "lastUse", "computedFrom"] as const;
export type FlowKind = (typeof controlKinds)[number] | (typeof dataKinds)[number];

/** Edges between the nodes of tree-sitter's tree. One may be there several times. */
export class FlowEdges {
  /** A source, and then its target. */
  readonly pairs = new Map<FlowKind, number[]>();

  constructor(
    kinds: readonly FlowKind[],
    private readonly budget: Budget,
  ) {
    for (const kind of kinds) this.pairs.set(kind, []);
  }

  wants(kind: FlowKind): boolean {
    return this.pairs.has(kind);
  }

  add(kind: FlowKind, source: number, target: number): void {
    if (this.pairs.get(kind)?.push(source, target)) this.budget.edges(1);
  }
}
