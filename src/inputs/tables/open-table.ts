import { statSync } from "node:fs";
import { UsageError } from "../../core/errors.js";
import { formatOfFile, type TableFormat } from "./formats.js";
import type { Table, TableContent, TableOptions } from "./table.js";
import { textStart } from "./text-chunks.js";

const START_BYTES = 1 << 16;

const readers: Record<TableFormat, () => Promise<{ open(options: TableOptions): Promise<TableContent> }>> = {
  csv: () => import("./csv.js"),
  jsonl: () => import("./json.js"),
  json: () => import("./json.js"),
  parquet: () => import("./parquet.js"),
  lines: () => import("./lines.js"),
};

/** Reads enough to know the columns, and leaves nothing open. */
export async function openTable(options: TableOptions): Promise<Table> {
  const format = await formatOf(options);
  return { name: options.name, hasHeader: format !== "lines", ...(await (await readers[format]()).open(options)) };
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
  const lines = start
    .toString()
    .trim()
    .split("\n")
    .filter((line) => line.trim() !== "");
  const whole = start.length < START_BYTES ? lines : lines.slice(0, -1);
  return /^\{\s*"/.test(lines[0] ?? "") && whole.every((line) => /^\s*\{\s*"/.test(line) && jsonOrUndefined(line));
}

export function jsonOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
