import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { pipeline, Readable } from "node:stream";
import type { StorageOutput } from "./storage-output.js";
import { readPieces, type StoredFile } from "./stored-file.js";

export type CsvRow = readonly (string | number)[];
export type Cells = Record<string, string | number | boolean | null | undefined>;

const ROWS_AT_ONCE = 10_000;

// Loaded on use, since workers import the storages but never write a table.
const loadWriter = (): Promise<typeof import("csv-stringify/sync")> => import("csv-stringify/sync");

/** Fields must be escaped already. Quoting is off, since it would break a bare `split`. */
export async function appendRows(output: StorageOutput, path: string, rows: Iterable<CsvRow>): Promise<void> {
  const { stringify } = await loadWriter();
  let batch: CsvRow[] = [];
  const flush = (): void => {
    output.append(path, stringify(batch, { quote: false }));
    batch = [];
  };
  for (const row of rows) if (batch.push(row) === ROWS_AT_ONCE) flush();
  if (batch.length > 0) flush();
}

/** A table for spreadsheets, with every key of the rows as a column. */
export async function spreadsheetText(rows: readonly Cells[]): Promise<string> {
  const { stringify } = await loadWriter();
  const headers = [...new Set(rows.flatMap((row) => Object.keys(row).filter((key) => row[key] !== undefined)))];
  const cells = rows.map((row) => headers.map((header) => notAFormula(row[header])));
  // A spreadsheet may be set to split at `|` too.
  return stringify([headers, ...cells], { quoted_match: /[|\r\n]/, cast: { boolean: String } });
}

/** A spreadsheet takes text that starts with one of these signs for a formula, also after a `;` if it splits there. */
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
