import { isUtf8 } from "node:buffer";
import { lineScanner, placeOf, rawRows, rowTooLarge } from "./raw-rows.js";
import { LINE_COLUMN, rowContent, type TableContent, type TableOptions, type TableRow } from "./table.js";
import { textChunks, textStart } from "./text-chunks.js";

export async function open(options: TableOptions): Promise<TableContent> {
  // Throws if the file is not text.
  await textStart(options, 1);
  return { columns: [LINE_COLUMN], rows: (wanted) => readRows(options, wanted) };
}

async function* readRows(options: TableOptions, wanted: readonly string[]): AsyncGenerator<TableRow> {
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
