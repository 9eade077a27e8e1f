import { grouped } from "../../core/counting.js";
import { TreemillError } from "../../core/errors.js";
import type { TableFormat } from "./formats.js";

export interface TableOptions {
  file: string;
  /** For messages. */
  name: string;
  format: TableFormat;
  /** A byte order mark overrules it, and Parquet is always UTF-8. */
  encoding: string;
  /** Null to find it from the header. */
  delimiter: string | null;
  /** The code column, by which a header is recognised. */
  keyColumn: string;
  /** For each wanted cell, in UTF-8. */
  maxCellBytes: number | null;
  /** A list of numbers is a cell too, as a ranking is. It is no code. */
  takesNumberLists?: boolean;
}

export interface Refusal {
  problem: string;
  reason: "bad row" | "too large";
}

export type RowContent = { cells: readonly (string | null)[]; hasBadBytes: boolean } | Refusal;

export type TableRow = {
  /** From 1. Titles, the header and empty rows do not count. */
  number: number;
  /** The position in the file on disk. */
  bytesRead: number;
} & RowContent;

export interface Table {
  columns: readonly string[];
  /** Streams from the start. `wanted` are names out of `columns`, and give the order of the cells. */
  rows(wanted: readonly string[]): AsyncGenerator<TableRow>;
}

export function tableError({ name }: TableOptions, problem: string): TreemillError {
  return new TreemillError(`Cannot read the table ${name}: ${problem}`);
}

export function badRow(place: string, problem: string): Refusal {
  return { reason: "bad row", problem: `${place}: ${problem}` };
}

export function tooLarge(place: string, what: string, bytes: number, limit: number): Refusal {
  const problem = `${place}: ${what} has ${grouped(bytes)} bytes, over ${grouped(limit)} (limits.maxFileBytes)`;
  return { reason: "too large", problem };
}

/** Turns the values of the wanted columns into cells, by the rules that all formats share. */
export function rowContent(
  values: readonly unknown[],
  row: { readonly wanted: readonly string[]; readonly place: string; readonly hasBadBytes: boolean },
  { maxCellBytes, takesNumberLists }: TableOptions,
): RowContent {
  const cells: (string | null)[] = [];
  for (const [at, value] of values.entries()) {
    const cell = cellText(takesNumberLists && Array.isArray(value) ? value.map(cellText) : value);
    const column = `"${row.wanted[at]}"`;
    if (cell === undefined) return badRow(row.place, `${column} is nested, and not text or a list of strings`);
    const bytes = Buffer.byteLength(cell ?? "");
    if (maxCellBytes !== null && bytes > maxCellBytes) return tooLarge(row.place, column, bytes, maxCellBytes);
    cells.push(cell);
  }
  return { cells, hasBadBytes: row.hasBadBytes };
}

/** Undefined for a value that cannot be a cell. */
export function cellText(value: unknown): string | null | undefined {
  if (value === null || value === undefined) return null;
  if (typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "bigint" || typeof value === "boolean") return String(value);
  return Array.isArray(value) && value.every((item) => typeof item === "string") ? value.join(" ") : undefined;
}
