import { isUtf8 } from "node:buffer";
import { statSync } from "node:fs";
import { UsageError } from "../../core/errors.js";
import { formatOfFile, type TableFormat } from "./formats.js";
import { lineScanner, placeOf, rawRows, rowTooLarge } from "./raw-rows.js";
import { LINE_COLUMN, rowContent, type Table, type TableOptions, type RowStream } from "./table.js";
import { textStart, textChunks } from "./text-chunks.js";

const START_BYTES = 1 << 16;

const readers = {
  csv: () => import("./csv.js"),
  jsonl: () => import("./json.js"),
  json: () => import("./json.js"),
  parquet: () => import("./parquet.js"),
};

/** Reads enough to know the columns, and leaves nothing open. */
export async function openTable(options: TableOptions): Promise<Table> {
  const format = await formatOf(options);
  const { name } = options;
  if (format === "lines") {
    // Throws if the file is not text.
    await textStart(options, 1);
    return { name, hasHeader: false, columns: [LINE_COLUMN], rows: (wanted) => readLines(options, wanted) };
  }
  const { open } = await readers[format]();
  return { name, hasHeader: true, ...(await open(options)) };
}

export async function formatOf(options: TableOptions): Promise<TableFormat> {
  checkIsFile(options.file, options.name);
  return options.format ?? formatOfFile(options.file) ?? ((await holdsJsonLines(options)) ? "jsonl" : "lines");
}

/** A table is read more than once, which a pipe does not allow. */
export function checkIsFile(file: string, name = file): void {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UsageError(stats ? `${name} is not a regular file.` : `There is no file ${name}.`);
}

/** Programs often write JSONL to a `.txt` or `.out` file. A line of code may be a dictionary too, but not every line. */
async function holdsJsonLines(options: TableOptions): Promise<boolean> {
  const start = await textStart(options, START_BYTES);
  const text = start.toString().trim();
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const whole = start.length < START_BYTES ? lines : lines.slice(0, -1);
  return /^\{\s*"/.test(lines[0] ?? "") && whole.every((line) => /^\s*\{\s*"/.test(line) && jsonOrUndefined(line));
}

async function* readLines(options: TableOptions, wanted: readonly string[]): RowStream {
  for await (const row of rawRows(textChunks(options), lineScanner, options)) {
    const { bytes, line: number, bytesRead } = row;
    if (!bytes) {
      yield { number, bytesRead, ...rowTooLarge(row, options) };
      continue;
    }
    const code = bytes.toString();
    if (options.holdsAnswers ? row.isLast && code === "" : code.trim() === "") continue;
    const values = wanted.map(() => code);
    const content = rowContent(values, { wanted, place: placeOf(row), hasBadBytes: !isUtf8(bytes) }, options);
    yield { number, bytesRead, ...content };
  }
}

export function jsonOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
