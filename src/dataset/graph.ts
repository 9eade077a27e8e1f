// A program graph, as the graph storages write it.
import { controlKinds, dataKinds } from "../analysis/flow/edges.js";

export const edgeKinds = ["child", "nextToken", ...controlKinds, ...dataKinds] as const;
export type EdgeKind = (typeof edgeKinds)[number];

/** These join the parts of one statement. */
const WITHIN_STATEMENTS: readonly EdgeKind[] = ["child", "nextToken", "computedFrom"];

export const [ENTRY_TYPE, EXIT_TYPE] = ["<entry>", "<exit>"];

export interface GraphOptions {
  readonly level: "node" | "statement";
  /** Null for all that the level has. */
  readonly edges: readonly EdgeKind[] | null;
  readonly maxNodes: number;
  readonly maxEdges: number;
}

export const DEFAULT_GRAPH: GraphOptions = { level: "node", edges: null, maxNodes: 200_000, maxEdges: 500_000 };

/** In the order of `edgeKinds`. */
export function kindsOf({ level, edges }: Pick<GraphOptions, "level" | "edges">): EdgeKind[] {
  return edgeKinds.filter(
    (kind) => (edges?.includes(kind) ?? true) && (level !== "statement" || !WITHIN_STATEMENTS.includes(kind)),
  );
}

export type GraphStructure = Omit<ProgramGraph, "level" | "types" | "tokens">;

/** `types`, `tokens` and `lines` have an item for each node. The last two nodes are the entry and the exit. */
export interface ProgramGraph {
  /** Its tokens are then source text. */
  readonly level?: "statement";
  readonly types: readonly string[];
  readonly tokens: readonly string[];
  readonly lines: readonly number[];
  /** Sorted by source, and then by target. */
  readonly edges: Readonly<Partial<Record<EdgeKind, readonly [sources: number[], targets: number[]]>>>;
  /** The edges may then be wrong. */
  readonly hasSyntaxError?: true;
  /** The statements that were taken for plain ones, since treemill does not know their form. */
  readonly unknownForms?: number;
}
