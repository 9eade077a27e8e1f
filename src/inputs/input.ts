// An input as a config names it.
import type { TableFormat } from "./tables/formats.js";
import type { ListKind } from "./tables/lists.js";

export const columnRoles = ["code", "label", "id", "project", "language", "holdout"] as const;
export type ColumnRole = (typeof columnRoles)[number];

/** Which column of a table holds what. One that is not named is the column of its own name, if there is one. */
export type Columns = Readonly<Partial<Record<ColumnRole, string>>>;

export const pairRoles = ["input", "reference", "prediction", "id"] as const;
export type PairRole = (typeof pairRoles)[number] | "holdout" | "second";

/** The same for a table of a model's inputs and answers. One that is not named is found by its usual names. */
export type PairColumns = Partial<Record<PairRole, string>>;

/** How files of a model's inputs and answers are read. */
export interface TextOptions {
  readonly columns?: PairColumns;
  /** Of all the files, or of some by their paths. By default UTF-8. */
  readonly encoding?: string | Readonly<Record<string, string>>;
  /** What a reference that is a list of strings holds. By default the column's name or its items tell. */
  readonly lists?: ListKind;
}

/** A table, or a text with one snippet per line. */
export interface TableInput extends Columns {
  readonly path: string;
  readonly format?: TableFormat;
  readonly delimiter?: string;
}

/** The path of a folder, file, archive or table, or a pattern of such paths; or a table with its options. */
export type Input = string | TableInput;

export function pathOf(input: Input): string {
  return typeof input === "string" ? input : input.path;
}
