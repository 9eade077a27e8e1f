import { isUtf8 } from "node:buffer";
import { TreemillError } from "../../core/errors.js";
import { looseName } from "../../core/names.js";
import { headerNames } from "./columns.js";
import { csvRecords, isFilled } from "./csv-records.js";
import { placeOf } from "./raw-rows.js";
import {
  badRow,
  rowContent,
  tableError,
  type RowContent,
  type TableContent,
  type TableOptions,
  type RowStream,
} from "./table.js";
import { textChunks, textStart } from "./text-chunks.js";

interface CsvLine {
  readonly line: number;
  readonly cells: readonly string[];
}

interface CsvHeader extends CsvLine {
  readonly delimiter: string;
  /** How many cells most of the next rows have, or the header's own number if the rows do not agree. */
  readonly rowWidth: number;
  /** How many known column names it has. */
  readonly keys: number;
  readonly filled: number;
  readonly fitsRows: boolean;
}

const DELIMITERS = [",", ";", "\t", "|"];
/** For a table of one column, whose commas are all part of the code. It never splits, as a row has no bare line end. */
const NO_DELIMITER = "\n";
const START_BYTES = 1 << 18;
const ROWS_TRIED = 50;

export async function open(options: TableOptions): Promise<TableContent> {
  const header = await findHeader(options);
  return { columns: columnNames(header), rows: (wanted) => readRows(options, header, wanted) };
}

async function* readRows(options: TableOptions, header: CsvHeader, wanted: readonly string[]): RowStream {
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

/**
 * Finds the delimiter and the header together: each delimiter is tried on the first rows, and the header is the first
 * row that has the most known column names, or else the first that reads as the names of the rows below it.
 */
async function findHeader(options: TableOptions): Promise<CsvHeader> {
  const bytes = await textStart(options, START_BYTES);
  const opening = bytes.toString("utf8", 0, 1024);
  if (opening.trim() === "" && bytes.length < 1024) throw tableError(options, "it is empty.");
  if (/^\s*(\[\s*)?\{\s*"/.test(opening)) throw tableError(options, "it holds JSON, not CSV. Set `format: json`.");

  const excelHint = /^"?sep=(.)"?\W*$/im.exec(opening.split("\n", 1)[0]);
  const given = options.delimiter ?? excelHint?.[1];
  const rowsByDelimiter = new Map<string, CsvLine[]>();
  let failure: TreemillError | undefined;
  for (const delimiter of given === undefined ? DELIMITERS : [given]) {
    const rows: CsvLine[] = [];
    rowsByDelimiter.set(delimiter, rows);
    try {
      for await (const record of csvRecords([{ bytes, bytesRead: 0 }], delimiter, options)) {
        const { line } = record.row;
        if (!("cells" in record) || (excelHint && line === 1)) continue;
        if (rows.push({ line, cells: record.cells }) === ROWS_TRIED) break;
      }
    } catch (error) {
      // The delimiter is the wrong one, or the start of the file ends inside a cell.
      if (!(error instanceof TreemillError)) throw error;
      failure ??= error;
    }
  }

  const allCells = [...rowsByDelimiter.values()].flat().flatMap(({ cells }) => cells);
  const names = headerNames(options.keyColumn, allCells);
  const header = likeliest([...rowsByDelimiter].flatMap(([delimiter, rows]) => asHeaders(rows, delimiter, names)));
  if (!header) throw failure ?? tableError(options, "no row reads as a header. Check `delimiter` and `format`.");
  if (header.cells.length > 1) return header;
  if (header.keys === 0 && countNames(names, header.cells[0].split(/[^\p{L}\p{N}_ ]/u)) > 0) {
    const shown = JSON.stringify(header.cells[0].slice(0, 200));
    throw tableError(options, `its header at line ${header.line} reads as one column, ${shown}. Set \`delimiter\`.`);
  }
  return { ...header, delimiter: given ?? NO_DELIMITER };
}

/** Each row as the header of those below it. */
function asHeaders(rows: readonly CsvLine[], delimiter: string, names: readonly string[]): CsvHeader[] {
  return rows.map(({ line, cells }, at) => {
    const widths = rows.slice(at + 1).map((row) => row.cells.length);
    const usualWidth = widths.find((width) => 2 * widths.filter((other) => other === width).length > widths.length);
    const keys = countNames(names, cells);
    const filled = cells.filter(isFilled).length;
    const fitsRows = usualWidth === cells.length;
    return { delimiter, line, cells, rowWidth: usualWidth ?? cells.length, keys, filled, fitsRows };
  });
}

function countNames(names: readonly string[], cells: readonly string[]): number {
  const present = new Set(cells.map(looseName));
  return names.filter((name) => present.has(looseName(name))).length;
}

function likeliest(candidates: CsvHeader[]): CsvHeader | undefined {
  candidates.sort((a, b) => a.line - b.line || b.keys - a.keys || b.cells.length - a.cells.length);
  const mostKeys = Math.max(1, ...candidates.map((row) => (row.filled > 1 ? row.keys : 0)));
  const keyed = candidates.find((row) => row.keys === mostKeys && row.filled > 1);
  const looksLikeHeader = keyed?.fitsRows && keyed.cells.every((cell) => /^\s*(\p{L}[\p{L}\p{N}\s_.-]*)?$/u.test(cell));
  // Unless it looks like a header, an earlier row of names wins: a row of data may have a cell that says "code".
  const wide = looksLikeHeader
    ? keyed
    : candidates.find((row) => row === keyed || (row.filled > 1 && row.fitsRows && readsAsNames(row)));
  const single = candidates.find((row) => row.keys > 0 && row.filled === 1);
  if (!single || !wide) return wide ?? single ?? candidates.at(0);
  const isTitle = wide.keys > 0 && wide.fitsRows;
  return single.line < wide.line && !isTitle ? single : wide;
}

/** pandas leaves its index, the first column, without a name. */
function readsAsNames({ cells }: CsvHeader): boolean {
  return cells.every((cell, at) => /^\s*[\p{L}_]/u.test(cell) || (at === 0 && cell === ""));
}

/** Names as pandas gives them: `Unnamed: 0` for a blank, and `code.1` for the second `code`. */
function columnNames({ cells }: CsvHeader): string[] {
  const names = new Set<string>();
  for (const [at, cell] of cells.slice(0, cells.findLastIndex(isFilled) + 1).entries()) {
    const written = cell.trim() || `Unnamed: ${at}`;
    let name = written;
    for (let copy = 1; names.has(name); copy++) name = `${written}.${copy}`;
    names.add(name);
  }
  return [...names];
}
