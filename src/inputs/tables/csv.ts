import { isUtf8 } from "node:buffer";
import { findName } from "../../core/names.js";
import { columnNames, findHeader, type Header } from "./csv-header.js";
import { csvRecords, isFilled } from "./csv-records.js";
import { placeOf } from "./raw-rows.js";
import { badRow, rowContent, type RowContent, type Table, type TableOptions, type TableRow } from "./table.js";
import { textChunks } from "./text-chunks.js";

export async function open(options: TableOptions): Promise<Table> {
  const header = await findHeader(options);
  return { columns: columnNames(header), rows: (wanted) => readRows(options, header, wanted) };
}

async function* readRows(options: TableOptions, header: Header, wanted: readonly string[]): AsyncGenerator<TableRow> {
  const columns = columnNames(header);
  const places = wanted.map((name) => columns.indexOf(name));
  const codePlace = columns.indexOf(findName(options.keyColumn, columns) ?? "");
  // Empty cells may trail where the table has them as a rule. Elsewhere they are a sign that cells have shifted.
  const mostCells = Math.max(header.cells.length, header.rowWidth);
  const fits = (cells: readonly string[]): boolean =>
    cells.length >= columns.length && cells.length <= mostCells && !cells.slice(header.cells.length).some(isFilled);
  // As where files were joined with `cat`. With one column, it may as well be a row of data.
  const isHeaderAgain = (cells: readonly string[]): boolean =>
    cells.length > 1 && header.cells.every((name, at) => name.trim() === cells[at]?.trim());

  let number = 0;
  for await (const record of csvRecords(textChunks(options), header.delimiter, options)) {
    const { row } = record;
    if (row.line <= header.line || ("cells" in record && isHeaderAgain(record.cells))) continue;
    const place = placeOf(row);
    let content: RowContent;
    if ("refusal" in record) content = record.refusal;
    else if (fits(record.cells)) {
      // A space after the delimiter must not make another label. In code, it is indentation.
      const values = places.map((at) => (at === codePlace ? record.cells[at] : record.cells[at].trim()));
      content = rowContent(values, { wanted, place, hasBadBytes: !isUtf8(row.bytes as Buffer) }, options);
    } else content = badRow(place, `the header has ${columns.length} cells, and this row ${record.cells.length}`);
    yield { number: ++number, bytesRead: row.bytesRead, ...content };
  }
}
