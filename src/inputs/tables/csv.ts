import { isUtf8 } from "node:buffer";
import { columnNames, findHeader, type CsvHeader } from "./csv-header.js";
import { csvRecords, isFilled } from "./csv-records.js";
import { placeOf } from "./raw-rows.js";
import { badRow, rowContent, type RowContent, type TableContent, type TableOptions, type TableRow } from "./table.js";
import { textChunks } from "./text-chunks.js";

export async function open(options: TableOptions): Promise<TableContent> {
  const header = await findHeader(options);
  return { columns: columnNames(header), rows: (wanted) => readRows(options, header, wanted) };
}

async function* readRows(
  options: TableOptions,
  header: CsvHeader,
  wanted: readonly string[],
): AsyncGenerator<TableRow> {
  const columns = columnNames(header);
  const places = wanted.map((name) => columns.indexOf(name));
  // A row may end in empty cells if most rows do. Otherwise they are a sign that its cells have shifted.
  const mostCells = Math.max(header.cells.length, header.rowWidth);
  const fits = (cells: readonly string[]): boolean =>
    cells.length >= columns.length && cells.length <= mostCells && !cells.slice(header.cells.length).some(isFilled);
  // Files that were joined with `cat` repeat the header. With one column, such a row may just as well be data.
  const isHeaderAgain = (cells: readonly string[]): boolean =>
    cells.length > 1 && header.cells.every((name, at) => name.trim() === cells[at]?.trim());

  let number = 0;
  for await (const record of csvRecords(textChunks(options), header.delimiter, options)) {
    const { row } = record;
    if (row.line <= header.line || ("cells" in record && isHeaderAgain(record.cells))) continue;
    const place = placeOf(row);
    let content: RowContent;
    if ("skip" in record) content = record.skip;
    else if (fits(record.cells)) {
      const values = places.map((at) => record.cells[at]);
      content = rowContent(values, { wanted, place, hasBadBytes: !isUtf8(row.bytes as Buffer) }, options);
    } else content = badRow(place, `the header has ${columns.length} cells, and this row ${record.cells.length}`);
    yield { number: ++number, bytesRead: row.bytesRead, ...content };
  }
}
