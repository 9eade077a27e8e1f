import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream";
import type { StorageOutput } from "./staged-files.js";

export type Row = readonly (string | number)[];

const ROWS_AT_ONCE = 10_000;

// Loaded on use, since workers import the storages but never write a table.
const loadCsv = async (): Promise<typeof import("fast-csv")> => (await import("fast-csv")).default;

/** Fields must be escaped already. Quoting is off because fast-csv would quote each `|`, and break a bare `split`. */
export async function appendRows(output: StorageOutput, path: string, rows: Iterable<Row>): Promise<void> {
  const { writeToString } = await loadCsv();
  let batch: Row[] = [];
  const flush = async (): Promise<void> => {
    output.append(path, await writeToString(batch as string[][], { quote: false, includeEndRowDelimiter: true }));
    batch = [];
  };
  for (const row of rows) if (batch.push(row) === ROWS_AT_ONCE) await flush();
  if (batch.length > 0) await flush();
}

/** The rows after the header. */
export async function* readRows(path: string): AsyncGenerator<string[]> {
  const { parse } = await loadCsv();
  // A read error reaches the caller through the parser, which the pipeline destroys with it.
  yield* pipeline(createReadStream(path), parse({ skipRows: 1 }), () => undefined) as AsyncIterable<string[]>;
}

export async function* readLines(path: string): AsyncGenerator<string> {
  const input = createReadStream(path);
  try {
    yield* createInterface({ input, crlfDelay: Infinity });
  } finally {
    input.destroy();
  }
}

export async function* readJsonLines<Line>(path: string): AsyncGenerator<Line> {
  for await (const line of readLines(path)) yield JSON.parse(line) as Line;
}
