import { isUtf8 } from "node:buffer";
import { lineScanner, placeOf, rawRows, rowTooLarge } from "./raw-rows.js";
import { rowContent, type Table, type TableOptions, type TableRow } from "./table.js";
import { textChunks, textStart } from "./text-chunks.js";

export async function open(options: TableOptions): Promise<Table> {
  // Refuses what is not text.
  await textStart(options, 1);
  return { columns: ["code"], rows: (wanted) => readRows(options, wanted) };
}

async function* readRows(options: TableOptions, wanted: readonly string[]): AsyncGenerator<TableRow> {
  for await (const row of rawRows(textChunks(options), lineScanner, options)) {
    const { bytes, line: number, bytesRead } = row;
    if (!bytes) {
      yield { number, bytesRead, ...rowTooLarge(row, options) };
      continue;
    }
    const code = bytes.toString();
    if (code.trim() === "") continue;
    const values = wanted.map(() => code);
    const content = rowContent(values, { wanted, place: placeOf(row), hasBadBytes: !isUtf8(bytes) }, options);
    yield { number, bytesRead, ...content };
  }
}
