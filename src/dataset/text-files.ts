import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { pipeline, Readable } from "node:stream";
import type { FormatterRow } from "fast-csv";
import type { StorageOutput } from "./storage-output.js";
import { readPieces, type StoredFile } from "./stored-file.js";

export type CsvRow = readonly (string | number)[];
export type Cells = Record<string, string | number | boolean | null | undefined>;

const ROWS_AT_ONCE = 10_000;

/** `rows` must not be empty. */
async function formatCsv(rows: readonly FormatterRow[], options: { readonly quote?: false } = {}): Promise<Buffer> {
  // Loaded on use, since workers import the storages but never write a table.
  const { format } = (await import("fast-csv")).default;
  // `writeToBuffer` awaits a promise for each row, which takes several times as long as writing to the stream.
  const stream = format({ ...options, includeEndRowDelimiter: true });
  for (const row of rows) stream.write(row);
  return Buffer.concat((await stream.end().toArray()) as Buffer[]);
}

/** Fields must be escaped already. Quoting is off, so that a reader can split each line at its commas. */
export async function appendRows(output: StorageOutput, path: string, rows: readonly CsvRow[]): Promise<void> {
  for (let at = 0; at < rows.length; at += ROWS_AT_ONCE)
    output.append(path, await formatCsv(rows.slice(at, at + ROWS_AT_ONCE), { quote: false }));
}

/** A table for spreadsheets, with every key of the rows as a column. */
export async function spreadsheetText(rows: readonly Cells[]): Promise<string> {
  const headers = [...new Set(rows.flatMap((row) => Object.keys(row).filter((key) => row[key] !== undefined)))];
  const cells = rows.map((row) => headers.map((header) => notAFormula(row[header])));
  return (await formatCsv([headers, ...cells])).toString();
}

/**
 * A spreadsheet takes text that starts with one of these signs for a formula, also after a `;` if it splits there.
 * NUL is removed first: fast-csv would remove it later, and so uncover a sign behind it.
 */
function notAFormula(value: Cells[string]): Cells[string] {
  return typeof value === "string" ? value.replaceAll("\0", "").replace(/(?<=^|[;\t\r\n])(?=\s*[=+\-@])/g, "'") : value;
}

/** A dataset's file, or the path of a plain one. */
type TextFile = StoredFile | string;

function openText(file: TextFile): Readable {
  if (typeof file === "string") return createReadStream(file);
  return file.isPacked ? Readable.from(unpack(file), { objectMode: false }) : createReadStream(file.path);
}

async function* unpack(file: StoredFile): AsyncGenerator<Buffer> {
  for await (const { text } of readPieces(file)) yield text;
}

/** The rows after the header. */
export async function* readRows(file: TextFile): AsyncGenerator<string[]> {
  const { parse } = await import("csv-parse");
  // A read error reaches the caller through the parser, which the pipeline destroys with it.
  yield* pipeline(openText(file), parse({ from: 2 }), () => undefined) as AsyncIterable<string[]>;
}

export async function* readLines(file: TextFile): AsyncGenerator<string> {
  const input = openText(file);
  try {
    yield* createInterface({ input, crlfDelay: Infinity });
  } finally {
    input.destroy();
  }
}

export async function* readJsonLines<Line>(file: TextFile): AsyncGenerator<Line> {
  for await (const line of readLines(file)) yield JSON.parse(line) as Line;
}
