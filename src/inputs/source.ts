import type { Skipped } from "../dataset/metadata.js";
import type { Cells, Holdout, Origin } from "../dataset/sample.js";
import type { Language } from "../languages/language.js";
import type { Surroundings } from "../parsers/mentions/owners.js";
import type { Columns } from "./input.js";
import type { PathPatterns } from "./path-patterns.js";

export interface SourceText {
  /** Without a byte order mark, and with `\n` for every line end. */
  readonly text: string;
  /** Some bytes were not valid in the encoding, and show as replacement characters. */
  readonly hasBadBytes: boolean;
}

/** What a table says of a row beside its code. Each is null where it has no such column, or the cell is empty. */
export interface RowInfo {
  readonly id: string | null;
  readonly label: string | null;
  /** With `carry`. */
  readonly columns?: Cells;
}

/** What a file's path says of it, for `leaveOut`. */
export interface FoundFile {
  /** The name of a folder around it that seems to hold other projects' code. */
  readonly vendorFolder?: string;
  readonly isTest: boolean;
}

/** Something to parse: a file, an archive's entry or a table's row. Plain data. */
export interface Parsable extends Origin {
  /** Absolute. An entry is `archive/entry` and a row `table#row`, though no such file exists. */
  readonly file: string;
  /** An entry's bytes, or a row's code. A file is read where it is parsed. */
  readonly content?: Uint8Array | SourceText;
  readonly row?: RowInfo;
  /** Only for a file that was found in a folder or an archive. */
  readonly found?: FoundFile;
  /** For code that was cut out of a file. */
  readonly surroundings?: Surroundings;
}

export interface Source extends Parsable {
  readonly holdout: Holdout;
  readonly bytes: number;
  /** For a row: how many bytes of the table's file it takes up. Progress is measured in those. */
  readonly weight?: number;
}

/** What messages call a run's sources: `source` if there are both files and rows. */
export type SourceNoun = "file" | "row" | "source";

/** The sources of an archive or a table, which are read as they are needed. */
export interface SourceStream {
  /** The holdouts that its sources may have. */
  readonly holdouts: readonly Holdout[];
  readonly bytes: number;
  /** An archive's entries, without their content. A table's rows are not known before they are read. */
  readonly listed: readonly Source[] | null;
  /** Each call reads the file from its start. */
  read(holdout: Holdout): AsyncGenerator<Source>;
}

/** What is in the input but goes to no parser. It grows as archives and tables are read. */
export interface Leftovers {
  readonly skipped: Skipped[];
  /** Files and rows of no language that is being mined. */
  otherFiles: number;
  /** Files and folders that a pattern leaves out. A folder counts as one. */
  excluded: number;
  readonly warnings: string[];
  /** The input has holdouts of its own, which `poolsHoldouts` has merged into one. */
  isPooled?: boolean;
  /** The source file that was changed last. It helps to name an edit that did not change a file's size. */
  newest?: { readonly path: string; readonly modifiedAt: number };
}

export interface InputOptions {
  readonly languages: readonly Language[];
  readonly maxFileBytes: number | null;
  readonly encoding: string;
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly columns: Columns;
  /** Other columns, which every table must have. Their cells go with each row. */
  readonly carry?: readonly string[];
  /** The columns of a model's training data. With these, a table's code and label are also found by their usual names. */
  readonly columnHints?: Columns;
  /** The label is a column's, so each input must be a table that has it. */
  readonly needsLabels?: boolean;
  /** Where a table's labels are classes: gives each class one spelling. */
  readonly spellClass?: (label: string) => string;
  /** Everything goes to `data`, whatever holdouts the input has. */
  readonly poolsHoldouts?: boolean;
  /** A header that its neighbours leave undecided is C, as it was for the first stored studies. */
  readonly ignoresHeaderText?: boolean;
}

/** What the readers of one run's inputs share. */
export interface ReadContext extends InputOptions {
  readonly patterns: PathPatterns;
  readonly leftovers: Leftovers;
}

/** By UTF-16 units, so the order is the same in every locale. */
export function byPath(one: { readonly path: string }, other: { readonly path: string }): number {
  return one.path < other.path ? -1 : one.path > other.path ? 1 : 0;
}
