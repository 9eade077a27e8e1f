// JSON arrays and JSON lines. The content says which a file is, since their names are often mixed up.
import { isUtf8 } from "node:buffer";
import { COMMA, NEWLINE } from "../../core/bytes.js";
import { messageOf } from "../../core/errors.js";
import { findName } from "../../core/names.js";
import { headerNames } from "./columns.js";
import { addNestedPaths, isObject, valueAt, type FieldPath } from "./nested.js";
import { lineScanner, placeOf, rawRows, rowTooLarge, type RawRow, type RowScanner } from "./raw-rows.js";
import {
  badRow,
  cellText,
  rowContent,
  tableError,
  type RowProblem,
  type TableContent,
  type TableOptions,
  type RowStream,
} from "./table.js";
import { textChunks, textStart } from "./text-chunks.js";
import { markedNumber, type WholeRow } from "./whole-rows.js";

type JsonObject = Record<string, unknown>;
type JsonRecord = { readonly row: RawRow } & (
  { readonly object: JsonObject; readonly text: string; readonly place: string } | { readonly skip: RowProblem }
);

const [QUOTE, BACKSLASH, OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = Buffer.from('"\\[]{}');
const START_BYTES = 1 << 16;
const ROWS_FOR_COLUMNS = 100;
const ROWS_ARE_OBJECTS = 'A table is an array of objects, or an object a line; in pandas, use orient="records".';
/** Strings are matched too, so that what is inside them is left alone. */
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)|(NaN|-?Infinity)/gs;

export async function open(options: TableOptions): Promise<TableContent> {
  const start = (await textStart(options, START_BYTES)).toString().trimStart();
  // The first line alone must not decide, since it may be broken or a title. An unindented object on one line is a row.
  const hasRowLines = /(^|\n)\{[^\n]*\}[ \t]*(\n|$)/.test(start);
  const isByLine = !/^\[\s*[{\]]/.test(start) && (hasRowLines || !/^(\[|\{[^\n]*\n)/.test(start));

  const columns = new Set<string>();
  const nested = new Map<string, FieldPath>();
  let first: JsonRecord | undefined;
  let count = 0;
  for await (const record of jsonRecords(options, isByLine)) {
    if ("object" in record) {
      for (const key of Object.keys(record.object)) columns.add(key);
      addNestedPaths(record.object, nested);
    }
    first ??= record;
    if (++count === ROWS_FOR_COLUMNS) break;
  }
  if (!first) throw tableError(options, "it is empty.");
  if (columns.size === 0) {
    const cause = "skip" in first ? ` (${first.skip.problem})` : "";
    const advice = `${ROWS_ARE_OBJECTS} For another kind of file, set \`format\`.`;
    throw tableError(options, `none of its first rows can be read${cause}. ${advice}`);
  }
  const mayWrap = count === 1 && !start.startsWith("[") && !nested.has(options.keyColumn ?? "");
  if (mayWrap && "object" in first && wrapsTable(first.object, options.keyColumn)) {
    throw tableError(options, `it is one object, with its data nested inside. ${ROWS_ARE_OBJECTS}`);
  }
  for (const column of columns) nested.delete(column);
  return {
    columns: [...columns],
    nestedColumns: [...nested.keys()],
    rows: (wanted) =>
      readRows(
        options,
        isByLine,
        wanted,
        wanted.map((name) => nested.get(name) ?? [name]),
      ),
    wholeRows: () => readWholeRows(options, isByLine),
  };
}

/** Whether the rows are nested in one object, as in `{"data": [...]}` or with a list for each column. */
function wrapsTable(object: JsonObject, keyColumn: string | undefined): boolean {
  const values = Object.values(object);
  const hasKey = headerNames(keyColumn, Object.keys(object)).some((name) => findName(name, Object.keys(object)));
  if (!hasKey) return values.some((value) => cellText(value) === undefined);
  return values.every((value) => typeof value === "object" && value !== null);
}

async function* readRows(
  options: TableOptions,
  isByLine: boolean,
  wanted: readonly string[],
  paths: readonly FieldPath[],
): RowStream {
  let number = 0;
  for await (const record of jsonRecords(options, isByLine)) {
    const { bytes, bytesRead } = record.row;
    number++;
    if ("skip" in record) {
      yield { number, bytesRead, ...record.skip };
      continue;
    }
    const { object, text, place } = record;
    let spelled: JsonObject | undefined;
    const values = paths.map((path) => {
      const value = valueAt(object, path);
      return typeof value === "number" ? valueAt((spelled ??= withNumbersAsWritten(text)), path) : value;
    });
    const hasBadBytes = !isUtf8(bytes as Buffer);
    yield { number, bytesRead, ...rowContent(values, { wanted, place, hasBadBytes }, options) };
  }
}

async function* readWholeRows(options: TableOptions, isByLine: boolean): AsyncGenerator<WholeRow> {
  for await (const record of jsonRecords(options, isByLine)) {
    if ("skip" in record) throw tableError(options, `${record.skip.problem}.`);
    if (!isUtf8(record.row.bytes as Buffer))
      throw tableError(options, `${record.place} has a byte that is not ${options.encoding}. Pass --encoding.`);
    const marked = record.text.replace(STRING_OR_NUMBER, (all) =>
      all.startsWith('"') ? all : `"${markedNumber(all)}"`,
    );
    yield JSON.parse(marked) as WholeRow;
  }
}

async function* jsonRecords(options: TableOptions, isByLine: boolean): AsyncGenerator<JsonRecord> {
  const scanner = isByLine ? undefined : new JsonScanner();
  let count = 0;
  for await (const row of rawRows(textChunks(options), scanner ?? lineScanner, options)) {
    const padded = row.bytes?.toString() ?? "";
    const text = padded.trim();
    const line = row.line + padded.slice(0, padded.search(/\S|$/)).split("\n").length - 1;
    const place = isByLine ? placeOf(row) : `item ${count + 1} at line ${line}`;
    if (row.isLast && scanner?.isInsideValue) {
      throw tableError(options, `it is cut short, or a bracket or quote is not closed, from ${place} on.`);
    }
    if (row.bytes && text === "") continue;
    count++;
    if (!row.bytes) {
      yield { row, skip: rowTooLarge(row, options) };
      continue;
    }
    let value: unknown;
    try {
      value = parseJson(text);
    } catch (error) {
      const problem = `not valid JSON (${messageOf(error).replace(/\s+/g, " ")})`;
      // Without lines to go by, what looks like one broken row may be several.
      if (!isByLine) throw tableError(options, `${place} is ${problem}.`);
      yield { row, skip: badRow(place, `it is ${problem}`) };
      continue;
    }
    if (isObject(value)) yield { row, object: value, text, place };
    else yield { row, skip: badRow(place, "it is not a JSON object") };
  }
}

/** Python writes `NaN` for a missing number, which is not JSON. It is read as null. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!/NaN|Infinity/.test(text)) throw error;
    return JSON.parse(text.replace(STRING_OR_NUMBER, (all, _, notFinite) => (notFinite ? "null" : all)));
  }
}

/** JSON.parse rounds a long id and makes `1` of `1.0`, and in Node 20 its reviver does not get the source text. */
function withNumbersAsWritten(text: string): JsonObject {
  return parseJson(text.replace(STRING_OR_NUMBER, (all, number) => (number ? `"${all}"` : all))) as JsonObject;
}

/** Cuts out the items of an array, or objects that follow one another over many lines each, as jq prints them. */
class JsonScanner implements RowScanner {
  private isInArray = false;
  private isInString = false;
  private isEscaped = false;
  /** Within the row. */
  private depth = 0;

  get isInsideValue(): boolean {
    return this.isInArray || this.isInString || this.depth !== 0;
  }

  findEnd(bytes: Buffer, from: number): number {
    for (let at = from; at < bytes.length; at++) {
      const byte = bytes[at];
      if (this.isInString) {
        // No string has a line end, so the row is broken. Ending it here lets the parser say where.
        if (byte === NEWLINE) return at;
        this.isInString = this.isEscaped || byte !== QUOTE;
        this.isEscaped = !this.isEscaped && byte === BACKSLASH;
      } else if (byte === QUOTE) this.isInString = true;
      else if (this.depth === 0 && this.partsRows(byte)) return at;
      else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) this.depth++;
      else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) this.depth--;
    }
    return -1;
  }

  private partsRows(byte: number): boolean {
    if (byte !== (this.isInArray ? CLOSE_BRACKET : OPEN_BRACKET)) return byte === (this.isInArray ? COMMA : NEWLINE);
    this.isInArray = !this.isInArray;
    return true;
  }
}
