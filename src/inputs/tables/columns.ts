// Finds which column of a table holds what. Every command asks here, so all match names alike and give one message.
import { UsageError } from "../../core/errors.js";
import { findName } from "../../core/names.js";
import { REPLACEMENT_CHARACTER } from "../read-source.js";
import type { Table, TableRows, RowStream } from "./table.js";

/** What datasets and models call their columns, the likeliest first. Those that end in Text are `evaluate`'s. */
export const USUAL_NAMES = {
  input: "input source src question rewritten_intent,intent intent nl buggy code func function text".split(" "),
  reference:
    "referenceText reference references ref refs gold label target tgt answers answer snippet fixed output".split(" "),
  prediction: "predictionText prediction pred hypothesis hyp completion generated output answers answer".split(" "),
  id: ["id", "url", "idx", "index", "task_id"],
  holdout: ["holdout"],
  // `findTwoInputs` knows its names, which go with those of the first.
  second: [],
} as const;

const MOST_LISTED = 30;

/** A name may be several with commas between. Each row then takes the first of them that it has filled. */
export interface ColumnQuery {
  /** The user's choice. It is an error if the table lacks it. */
  readonly named?: string;
  /** Tried in order if the user chose none. By default the role's own name. */
  readonly usual?: readonly string[];
  /** A column that has another role already. */
  readonly taken?: string;
}

/** The names that mark a row as the header: `keyColumn` if it is among the file's first `cells`, or else the usual ones. */
export function headerNames(keyColumn: string | undefined, cells: readonly string[]): string[] {
  if (keyColumn !== undefined && findName(keyColumn, cells) !== undefined) return [keyColumn];
  return [...new Set([keyColumn ?? [], ...Object.values(USUAL_NAMES)].flat())];
}

function allColumns({ columns, nestedColumns = [] }: Table): readonly string[] {
  return [...columns, ...nestedColumns];
}

/** The name as the table spells it, if the table has it. */
export function matchColumn(table: Table, name: string): string | undefined {
  const columns = allColumns(table);
  if (columns.includes(name)) return name;
  const parts = name.split(",").map((part) => findName(part, columns));
  return findName(name, columns) ?? (parts.includes(undefined) ? undefined : parts.join());
}

export function findColumn(table: Table, role: string, query: ColumnQuery): string | undefined {
  const { named, usual = [role], taken } = query;
  if (named === undefined)
    return usual.map((name) => matchColumn(table, name)).find((column) => column !== undefined && column !== taken);
  const column = matchColumn(table, named);
  if (column === undefined) throw missingColumn(table, role, named);
  return column;
}

export function requireColumn(table: Table, role: string, query: ColumnQuery): string {
  const column = findColumn(table, role, query);
  if (column === undefined) throw missingColumn(table, role, query.usual ? undefined : role);
  return column;
}

/** A column that has no role, and is only read along. */
export function otherColumn(table: Table, name: string): string {
  const column = matchColumn(table, name);
  if (column === undefined) throw missingColumn(table, undefined, name);
  return column;
}

function missingColumn(opened: Table, role: string | undefined, name?: string): UsageError {
  const { name: table, hasHeader } = opened;
  const columns = allColumns(opened);
  const lack = name === undefined ? `no column with a usual name for the ${role}` : `no column "${name}"`;
  if (!hasHeader) {
    return new UsageError(
      `${table} is read as one snippet per line, so it has ${lack}. If it is a table, set its "format" in the config's input.`,
    );
  }
  const listed = columns.slice(0, MOST_LISTED).map((column) => JSON.stringify(column.slice(0, 60)));
  const rest = columns.length > MOST_LISTED ? ` and ${columns.length - MOST_LISTED} more` : "";
  const orEncoding = listed.join().includes(REPLACEMENT_CHARACTER) ? ", or set `encoding` to the file's own" : "";
  const advice = role === undefined ? "Name one of those" : `Name one with --column ${role}=NAME`;
  return new UsageError(`${table} has ${lack}. It has: ${listed.join(", ") || "none"}${rest}. ${advice}${orEncoding}.`);
}

/** Each row, with a cell for each of the columns that were found. */
export function selectColumns(table: Table, found: readonly string[]): TableRows {
  const choices = found.map((name) => (allColumns(table).includes(name) ? [name] : name.split(",")));
  const rows = table.rows(choices.flat());
  return choices.every(({ length }) => length === 1) ? rows : firstFilled(rows, choices);
}

async function* firstFilled(rows: TableRows, choices: readonly string[][]): RowStream {
  for await (const row of rows) {
    if ("problem" in row) yield row;
    else {
      const rest = [...row.cells.keys()];
      const places = choices.map(({ length }) => rest.splice(0, length).find((at) => row.cells[at]?.trim()) ?? -1);
      const { cells, lists } = row;
      yield { ...row, cells: places.map((at) => cells[at] ?? null), lists: lists && places.map((at) => lists[at]) };
    }
  }
}
