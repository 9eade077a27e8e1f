// A file of a model's inputs or answers, as a table. Such files are matched row by row, so unlike mining this keeps
// empty lines, and refuses the whole file for one bad row.
import { TreemillError } from "../../core/errors.js";
import type { PairColumns, PairRole } from "../input.js";
import {
  findColumn,
  matchColumn,
  requireColumn,
  selectColumns,
  USUAL_NAMES,
  type ColumnQuery,
} from "../tables/columns.js";
import { formatOfFile } from "../tables/formats.js";
import { checkIsFile, jsonOrUndefined, openTable } from "../tables/open-table.js";
import { LINE_COLUMN, tableError, type Table, type TableOptions, type TableRow } from "../tables/table.js";
import { textStart } from "../tables/text-chunks.js";

// BigCloneBench's id is two numbers.
const PAIR_AND_CLASS = /^(\d+\t\d+)\t([01])\s*$/;
const ID_AND_TEXT = /^(\S+)(?:\t(.*))?$/s;

/** Beside tables and lines, it reads two layouts that have no header: a JSON list of texts, and lines of `id<TAB>text`. */
export async function openTextTable(path: string, keyColumn?: string): Promise<Table> {
  checkIsFile(path);
  const options: TableOptions = {
    file: path,
    name: path,
    encoding: "utf-8",
    keyColumn,
    maxCellBytes: null,
    holdsAnswers: true,
  };
  const format = formatOfFile(path);
  const start = format === "parquet" ? "" : (await textStart(options, 1024)).toString();
  const isBareTsv = /\.tsv(?:\.gz)?$/i.test(path) && /^\s*\d+\t/.test(start);
  if (/^\s*\[\s*(?:"|null)/.test(start)) {
    const list = jsonOrUndefined((await textStart(options, Infinity)).toString());
    // Unless the name says JSON, a list of one may be a line of code.
    if (isTextList(list) && (format || list.length > 1)) return inMemory(path, { [LINE_COLUMN]: list });
  }
  const table = await openTable({ ...options, format: isBareTsv ? "lines" : undefined });
  if (table.hasHeader) return table;
  const [lines = []] = await readColumns(table, [LINE_COLUMN]);
  return inMemory(path, splitIds(lines.filter((line) => line.trim() !== "")) ?? { [LINE_COLUMN]: lines });
}

function isTextList(value: unknown): value is (string | null)[] {
  return Array.isArray(value) && value.every((item) => item === null || typeof item === "string");
}

function splitIds(lines: readonly string[]): Record<string, string[]> | undefined {
  if (!lines.some((line) => line.includes("\t"))) return undefined;
  const pattern = lines.every((line) => PAIR_AND_CLASS.test(line)) ? PAIR_AND_CLASS : ID_AND_TEXT;
  const matches = lines.map((line) => pattern.exec(line) ?? []);
  const ids = matches.map(([, id = ""]) => id);
  // Code may begin with a word and a tab too, but that word does not have a digit on every line.
  return ids.every((id) => /\d/.test(id)) ? { id: ids, [LINE_COLUMN]: matches.map(([, , text]) => text) } : undefined;
}

function inMemory(name: string, columns: Record<string, readonly (string | null)[]>): Table {
  function* rows(wanted: readonly string[]): Generator<TableRow> {
    for (const at of columns[LINE_COLUMN].keys())
      yield { number: at + 1, bytesRead: 0, cells: wanted.map((column) => columns[column][at]), hasBadBytes: false };
  }
  return { name, columns: Object.keys(columns), hasHeader: false, rows };
}

/** The column of the texts themselves. A file without a header has just one. */
export function textColumn(table: Table, role: PairRole, query: ColumnQuery): string {
  return table.hasHeader ? requireColumn(table, role, query) : LINE_COLUMN;
}

/** Undefined if the table has none for the role, and the user named none. */
export function optionalColumn(
  table: Table,
  role: PairRole,
  named: PairColumns,
  query?: ColumnQuery,
): string | undefined {
  if (!table.hasHeader) return matchColumn(table, role);
  return findColumn(table, role, { named: named[role], usual: USUAL_NAMES[role], ...query });
}

/** The cells of each column, in one pass over the file. An undefined name gives undefined. */
export async function readColumns(
  table: Table,
  names: readonly (string | undefined)[],
): Promise<(string[] | undefined)[]> {
  const wanted = [...new Set(names.filter((name) => name !== undefined))];
  const columns = new Map(wanted.map((name): [string | undefined, string[]] => [name, []]));
  for await (const row of selectColumns(table, wanted)) {
    if ("problem" in row) throw tableError(table, `${row.problem}.`);
    wanted.forEach((name, at) => columns.get(name)?.push(row.cells[at] ?? ""));
  }
  if (table.hasHeader && columns.get(wanted[0])?.length === 0) throw new TreemillError(`${table.name} has no rows.`);
  return names.map((name) => columns.get(name));
}
