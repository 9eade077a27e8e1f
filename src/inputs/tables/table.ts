import { grouped } from "../../core/counting.js";
import { TreemillError } from "../../core/errors.js";
import { findName } from "../../core/names.js";
import { REPLACEMENT_CHARACTER } from "../read-source.js";
import type { TableFormat } from "./formats.js";
import type { CellList } from "./lists.js";
import type { WholeRow } from "./whole-rows.js";

export interface TableOptions {
  file: string;
  /** For messages. */
  name: string;
  /** By default what the file's name says, or else JSONL or `lines` by its content. */
  format?: TableFormat;
  /** A byte order mark overrules it, and Parquet is always UTF-8. */
  encoding: string;
  /** By default it is found from the header. */
  delimiter?: string;
  /** A column that the caller needs. It tells the header from a title, as the usual names do otherwise. */
  keyColumn?: string;
  /** The most bytes, in UTF-8, that a wanted cell may have. */
  maxCellBytes: number | null;
  /** The file holds a model's inputs or answers. An empty line is then a row, and a ranking (a list of numbers) a cell. */
  holdsAnswers?: boolean;
  /** Columns that are only carried along. A nested value in one becomes JSON, and does not cost the row. */
  carry?: readonly string[];
}

export interface RowProblem {
  problem: string;
  reason: "bad row" | "too large";
}

export interface RowCells {
  /** A list is joined with spaces. */
  cells: readonly (string | null)[];
  /** At the place of each cell that was a list. */
  lists?: readonly (CellList | undefined)[];
  /** Somewhere in the row, where they show as replacement characters. */
  hasBadBytes: boolean;
}

export type RowContent = RowCells | RowProblem;

export type TableRow = {
  /** From 1. Titles, the header and empty rows do not count. */
  number: number;
  /** The position in the file on disk. */
  bytesRead: number;
} & RowContent;

export type RowStream = AsyncIterable<TableRow>;
export type TableRows = RowStream | Iterable<TableRow>;

/** What the reader of one format returns. */
export interface TableContent {
  columns: readonly string[];
  /** The fields of columns that hold objects, such as `meta.repo_name`. */
  nestedColumns?: readonly string[];
  /** Streams from the start. `wanted` are names out of both lists, and give the order of the cells. */
  rows(wanted: readonly string[]): TableRows;
  /** For a format whose values are not all text. It throws at a row that cannot be read. */
  wholeRows?(): AsyncIterable<WholeRow>;
}

export interface Table extends TableContent {
  /** For messages. */
  name: string;
  /** False for a file of lines, whose one column is called LINE_COLUMN. */
  hasHeader: boolean;
}

export const LINE_COLUMN = "code";

export function tableError({ name }: Pick<Table, "name">, problem: string): TreemillError {
  return new TreemillError(`Cannot read the table ${name}: ${problem}`);
}

export function badRow(place: string, problem: string): RowProblem {
  return { reason: "bad row", problem: `${place}: ${problem}` };
}

export function tooLarge(place: string, what: string, bytes: number, limit: number): RowProblem {
  const problem = `${place}: ${what} has ${grouped(bytes)} bytes, over ${grouped(limit)} (limits.maxFileBytes)`;
  return { reason: "too large", problem };
}

/** Turns the values of the wanted columns into cells, by the rules that all formats share. */
export function rowContent(
  values: readonly unknown[],
  row: { readonly wanted: readonly string[]; readonly place: string; readonly hasBadBytes: boolean },
  { maxCellBytes, holdsAnswers, carry = [] }: TableOptions,
): RowContent {
  const cells: (string | null)[] = [];
  let lists: CellList[] | undefined;
  for (const [at, value] of values.entries()) {
    // A null pads a row that has fewer references than the others.
    const items = holdsAnswers && Array.isArray(value) ? value.map(cellText).filter((item) => item !== null) : value;
    let cell = cellText(items);
    if (cell === undefined && findName(row.wanted[at], carry)) cell = JSON.stringify(value, withBigIntegers);
    const column = `"${row.wanted[at]}"`;
    if (cell === undefined) return badRow(row.place, `${column} is nested, and not text or a list of strings`);
    const bytes = Buffer.byteLength(cell ?? "");
    if (maxCellBytes !== null && bytes > maxCellBytes) return tooLarge(row.place, column, bytes, maxCellBytes);
    cells.push(cell);
    if (Array.isArray(value)) (lists ??= [])[at] = { items: items as string[], isNested: value.some(Array.isArray) };
  }
  return { cells, ...(lists && { lists }), hasBadBytes: row.hasBadBytes };
}

function withBigIntegers(_: string, value: unknown): unknown {
  if (typeof value !== "bigint") return value;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

/** A cell may also hold the replacement character on purpose, in a row that is valid. */
export function isGarbled(row: RowCells, at: number): boolean {
  return row.hasBadBytes && (row.cells[at]?.includes(REPLACEMENT_CHARACTER) ?? false);
}

/** Undefined for a value that cannot be a cell. */
export function cellText(value: unknown): string | null | undefined {
  if (value === null || value === undefined) return null;
  if (typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "bigint" || typeof value === "boolean") return String(value);
  return Array.isArray(value) && value.every((item) => typeof item === "string") ? value.join(" ") : undefined;
}
