// A file of a model's inputs or answers, as a table. Such files are matched row by row, so unlike mining this keeps
// empty lines, and refuses the whole file for one bad row.
import { isUtf8 } from "node:buffer";
import { TreemillError } from "../../core/errors.js";
import type { PairColumns, PairRole, TextOptions } from "../input.js";
import {
  findColumn,
  matchColumn,
  requireColumn,
  selectColumns,
  USUAL_NAMES,
  type ColumnQuery,
} from "../tables/columns.js";
import { formatOfFile, unpackedName } from "../tables/formats.js";
import type { CellList } from "../tables/lists.js";
import { checkIsFile, jsonOrUndefined, openTable } from "../tables/open-table.js";
import {
  isGarbled,
  LINE_COLUMN,
  rowContent,
  tableError,
  type Table,
  type TableOptions,
  type TableRow,
} from "../tables/table.js";
import { textStart } from "../tables/text-chunks.js";
import { encodingFor } from "./encodings.js";

// BigCloneBench's id is two numbers.
const PAIR_AND_CLASS = /^(\d+\t\d+)\t([01])\s*$/;
const ID_AND_TEXT = /^(\S+)(?:\t(.*))?$/s;

/** Beside tables and lines, it reads two layouts that have no header: a JSON list of texts, and lines of `id<TAB>text`. */
export async function openTextTable(path: string, keyColumn?: string, reading: TextOptions = {}): Promise<Table> {
  checkIsFile(path);
  const options: TableOptions = {
    file: path,
    name: path,
    encoding: encodingFor(path, reading) ?? "utf-8",
    keyColumn,
    maxCellBytes: null,
    holdsAnswers: true,
  };
  const format = formatOfFile(path);
  const start = format === "parquet" ? "" : (await textStart(options, 1024)).toString();
  const isBareTsv = /\.tsv$/i.test(unpackedName(path)) && /^\s*\d+\t/.test(start);
  if (/^\s*\[\s*(?:\[\s*)?(?:"|null)/.test(start)) {
    const bytes = await textStart(options, Infinity);
    const list = jsonOrUndefined(bytes.toString());
    // Unless the name says JSON, a list of one may be a line of code.
    if (isTextList(list) && (format || list.length > 1))
      return inMemory(options, { [LINE_COLUMN]: list }, !isUtf8(bytes));
  }
  const table = await openTable({ ...options, format: isBareTsv ? "lines" : undefined });
  if (table.hasHeader) return table;
  const [lines = []] = await readColumns(table, [LINE_COLUMN]);
  return inMemory(options, splitIds(lines.filter((line) => line.trim() !== "")) ?? { [LINE_COLUMN]: lines });
}

function isTextList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.flat().every((item) => item === null || typeof item === "string");
}

function splitIds(lines: readonly string[]): Record<string, string[]> | undefined {
  if (!lines.some((line) => line.includes("\t"))) return undefined;
  const pattern = lines.every((line) => PAIR_AND_CLASS.test(line)) ? PAIR_AND_CLASS : ID_AND_TEXT;
  const matches = lines.map((line) => pattern.exec(line) ?? []);
  const ids = matches.map(([, id = ""]) => id);
  // Code may begin with a word and a tab too, but that word does not have a digit on every line.
  return ids.every((id) => /\d/.test(id)) ? { id: ids, [LINE_COLUMN]: matches.map(([, , text]) => text) } : undefined;
}

function inMemory(options: TableOptions, columns: Record<string, readonly unknown[]>, hasBadBytes = false): Table {
  function* rows(wanted: readonly string[]): Generator<TableRow> {
    for (const at of columns[LINE_COLUMN].keys()) {
      const values = wanted.map((column) => columns[column][at]);
      const content = rowContent(values, { wanted, place: `item ${at + 1}`, hasBadBytes }, options);
      yield { number: at + 1, bytesRead: 0, ...content };
    }
  }
  return { name: options.name, columns: Object.keys(columns), hasHeader: false, rows };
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

/**
 * The cells of each column, in one pass over the file. An undefined name gives undefined. A list is joined with spaces,
 * and `onList` gets its items.
 */
export async function readColumns(
  table: Table,
  names: readonly (string | undefined)[],
  onList?: (column: string, at: number, list: CellList) => void,
): Promise<(string[] | undefined)[]> {
  const wanted = [...new Set(names.filter((name) => name !== undefined))];
  const columns = new Map(wanted.map((name): [string | undefined, string[]] => [name, []]));
  for await (const row of selectColumns(table, wanted)) {
    if ("problem" in row) throw tableError(table, `${row.problem}.`);
    for (const [at, name] of wanted.entries()) {
      if (isGarbled(row, at)) {
        const place = table.hasHeader ? `"${name}" in row ${row.number}` : `text ${row.number}`;
        const fix =
          "State the file's own, as in --encoding latin1; where the files differ, as in --encoding FILE=latin1";
        throw new TreemillError(
          `Cannot read ${table.name}: ${place} has a byte that is not valid in the encoding. ${fix}.`,
        );
      }
      const cells = columns.get(name) as string[];
      const list = row.lists?.[at];
      if (list) onList?.(name, cells.length, list);
      cells.push(row.cells[at] ?? "");
    }
  }
  if (table.hasHeader && columns.get(wanted[0])?.length === 0) throw new TreemillError(`${table.name} has no rows.`);
  return names.map((name) => columns.get(name));
}
