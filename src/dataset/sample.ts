import type { Span } from "../parsers/mentions/spans.js";
import type { Surroundings } from "../parsers/mentions/owners.js";
import type { FunctionInfo } from "../parsers/splitter.js";
import type { LineIndex } from "../tree/positions.js";
import type { TokenTable } from "../tree/token-table.js";
import type { Tree } from "../tree/tree.js";
import type { TextEdit } from "./code/edited-text.js";
import type { GraphOptions, GraphStructure, ProgramGraph } from "./graph.js";

export const holdouts = ["train", "val", "test", "data"] as const;
export type Holdout = (typeof holdouts)[number];

/** Where a sample comes from. */
export interface Origin {
  /** Relative to the input, with `/` between folders. */
  readonly path: string;
  /** The first folder under the holdout, if there is one. */
  readonly project: string | null;
  readonly language: string;
}

/** A labelled tree, as filters and storages see it. */
export interface Sample extends Origin {
  readonly id: string;
  /** As every storage writes it. */
  readonly label: string;
  /** Before normalizing and escaping. */
  readonly writtenLabel: string;
  /** With drops and masks applied. Filters see it before compression, storages after. */
  readonly tree: Tree;
  /** The tree with all its delimiters, and not compressed. */
  readonly punctuated: () => Tree;
  /** Null where the sample is a whole file. */
  readonly function: FunctionInfo | null;
  /** The start and end of each dropped comment or docstring, and of what the label hides, ascending. */
  readonly hidden: () => readonly (readonly [number, number])[];
  /** The names in the text that give the label away, and that the tree masks or lacks. Ascending. */
  readonly masked: readonly Span[];
  readonly layout: () => SampleLayout;
  /** With `carry`: the cells of its row. */
  readonly columns?: Cells;
  readonly surroundings: () => Surroundings;
  readonly hasSyntaxError: boolean;
  /** Turns the tree's offsets into lines and columns. */
  readonly lines: LineIndex;
  readonly tokens: TokenTable;
  /** Only where a storage needs it. */
  readonly flow?: SampleFlow;
}

/** By the column's name. Null where a cell is empty. */
export type Cells = Readonly<Record<string, string | null>>;

/** How a sample's code lies in its file. */
export interface SampleLayout {
  /** What each line loses. */
  readonly indentation: string;
  /** The tokens and strings whose white space must stay. Ascending. */
  readonly literals: readonly Span[];
  /** For each hidden docstring without which the code would not parse, a statement that does nothing. */
  readonly standIns: readonly TextEdit[];
}

export interface SampleFlow {
  /** Takes the sample, as compression may have replaced its tree. Throws a SkipError for a graph past its limits. */
  graphOf(sample: Sample, options: GraphOptions): ProgramGraph;
  /** The same, with where its nodes are. */
  placedGraphOf(sample: Sample, options: GraphOptions): PlacedGraph;
  /** For storages. The sample keeps this graph, so that each storage with the same options gets the same one. */
  storedGraphOf(sample: Sample, options: GraphOptions): ProgramGraph;
  /** The same without its types and tokens, for a storage that takes those from the tree. */
  storedStructureOf(sample: Sample, options: GraphOptions): GraphStructure;
  /** Whether a stored graph has any. */
  readonly hasUnknownForms: boolean;
}

export interface PlacedGraph {
  readonly graph: ProgramGraph;
  /** The offsets of each node but the entry and the exit. */
  readonly starts: ArrayLike<number>;
  readonly ends: ArrayLike<number>;
}

/** A node's token as datasets hold it: normalized and escaped, or `<E>` where it has none. */
export function storedToken({ tokens, tree }: Sample, node: number): string {
  return tokens.text(tokens.idOf(tree, node));
}
