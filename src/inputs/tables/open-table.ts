import { statSync } from "node:fs";
import { systemMessageOf } from "../../core/errors.js";
import type { TableFormat } from "./formats.js";
import { tableError, type Table, type TableOptions } from "./table.js";

export type { Table, TableOptions, TableRow } from "./table.js";

const readers: Record<TableFormat, () => Promise<{ open(options: TableOptions): Promise<Table> }>> = {
  csv: () => import("./csv.js"),
  jsonl: () => import("./json.js"),
  json: () => import("./json.js"),
  parquet: () => import("./parquet.js"),
  lines: () => import("./lines.js"),
};

/** Reads enough to know the columns, and leaves nothing open. `keyColumn` need not be among them. */
export async function openTable(options: TableOptions): Promise<Table> {
  let isFile: boolean;
  try {
    isFile = statSync(options.file).isFile();
  } catch (error) {
    throw tableError(options, `${systemMessageOf(error)}.`);
  }
  // A table is read more than once, which a pipe does not allow.
  if (!isFile) throw tableError(options, "it is not a regular file.");
  return (await readers[options.format]()).open(options);
}
