import type { Language } from "../languages/language.js";
import type { Columns } from "./input.js";
import type { PathPatterns } from "./path-patterns.js";
import type { Leftovers } from "./source.js";

export interface InputOptions {
  readonly languages: readonly Language[];
  readonly maxFileBytes: number | null;
  readonly encoding: string;
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly columns: Columns;
  /** The columns of a model's training data. With these, a table's code and label are also found by their usual names. */
  readonly columnHints?: Columns;
  /** The label is a column's, so each input must be a table that has it. */
  readonly needsLabels?: boolean;
  /** Everything goes to `data`, whatever holdouts the input has. */
  readonly poolsHoldouts?: boolean;
}

/** What the readers of one run's inputs share. */
export interface ReadContext extends InputOptions {
  readonly patterns: PathPatterns;
  readonly leftovers: Leftovers;
}
