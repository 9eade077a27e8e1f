import type { OptionShape, OptionsOf, Step } from "../../core/step.js";
import type { Origin } from "../../dataset/sample.js";
import type { Mask } from "../../parsers/name-uses.js";
import type { FunctionInfo } from "../../parsers/splitter.js";
import type { Syntax } from "../../parsers/syntax.js";
import type { Tree } from "../../tree/tree.js";
import type { RowInfo } from "../../inputs/source.js";

/** A file or a function that has no label yet. */
export interface Subject extends Origin {
  /** The file's absolute path. An archive's entry is `archive/entry`, and a table's row `table#row`. */
  readonly file: string;
  /** Only if the code is a table's row. */
  readonly row?: RowInfo;
  /** The whole file's tree, with nothing dropped. */
  readonly fileTree: Tree;
  /** What the parser's node types mean. */
  readonly syntax: Syntax;
  /** Null for a label of files. */
  readonly function: FunctionInfo | null;
}

export interface Labelled {
  readonly label: string;
  /** The sample's `writtenLabel`, if it is not `label`. */
  readonly written?: string;
  /** Treats the label as a token, so that `getName` becomes `get|name`. Otherwise it is only escaped. */
  readonly normalize?: boolean;
  /** Hides the function's name in the sample's tree. */
  readonly mask?: Mask;
  /** Masks what is named as the file, or leaves out the file's package and namespace names. */
  readonly hidesName?: "file" | "package";
  /** Nodes of the file's tree to leave out of the sample, since they give the label away. */
  readonly hide?: readonly number[];
}

/** A string is the label as it stands. `drop` leaves the sample out, counted under that reason; so does null. */
export type LabelResult = string | Labelled | { readonly drop: string } | null;

export interface Label<Shape extends OptionShape = OptionShape> extends Step<Shape> {
  readonly kind: "label";
  /** What a sample is. A `row` is treated as a function if it holds just one, and otherwise as a file. */
  readonly unit: "function" | "file" | "row";
  /** Valid code may have no such label. A model still answers for that code, masked as the label's option `mask` says. */
  readonly canBeAbsent?: boolean;
  /** Its labels are normalized, so a reference or an answer that is given as text must be too. */
  readonly normalizes?: boolean;
  /** For labels that are classes: a file's or row's class, known without parsing. The summary counts losses by class. */
  classOf?(source: Pick<Subject, "file" | "row">, options: OptionsOf<Shape>): string | null;
  label(subject: Subject, options: OptionsOf<Shape>): LabelResult;
}

export function defineLabel<Shape extends OptionShape>(label: Omit<Label<Shape>, "kind">): Label<Shape> {
  return { kind: "label", ...label };
}
