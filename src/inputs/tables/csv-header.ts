// Finds the delimiter and the header together: each delimiter is tried on the first rows, and the header is the first
// row that names the code column or that reads as the names of the rows below it.
import { TreemillError } from "../../core/errors.js";
import { findName } from "../../core/names.js";
import { csvRecords, isFilled } from "./csv-records.js";
import { tableError, type TableOptions } from "./table.js";
import { textStart } from "./text-chunks.js";

export interface Header {
  readonly delimiter: string;
  readonly line: number;
  readonly cells: readonly string[];
  /** How many cells most of the next rows have; the header's own number where they differ. */
  readonly rowWidth: number;
}

interface Candidate extends Header {
  readonly hasKey: boolean;
  readonly filled: number;
  readonly fitsRows: boolean;
}

const DELIMITERS = [",", ";", "\t", "|"];
/** For a table of one column, whose commas are all part of the code. No row has a line end outside quotes. */
const NO_DELIMITER = "\n";
const START_BYTES = 1 << 18;
const ROWS_TRIED = 50;

export async function findHeader(options: TableOptions): Promise<Header> {
  const bytes = await textStart(options, START_BYTES);
  const opening = bytes.toString("utf8", 0, 1024);
  if (opening.trim() === "" && bytes.length < 1024) throw tableError(options, "it is empty.");
  if (/^\s*(\[\s*)?\{\s*"/.test(opening)) throw tableError(options, "it holds JSON, not CSV. Set `format: json`.");

  const excelHint = /^"?sep=(.)"?\W*$/im.exec(opening.split("\n", 1)[0]);
  const given = options.delimiter ?? excelHint?.[1];
  const candidates: Candidate[] = [];
  let failure: TreemillError | undefined;
  for (const delimiter of given === undefined ? DELIMITERS : [given]) {
    const rows: Pick<Header, "line" | "cells">[] = [];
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
    candidates.push(...rows.map((row, at) => candidate(row, rows.slice(at + 1), delimiter, options.keyColumn)));
  }

  const header = likeliest(candidates);
  if (!header) throw failure ?? tableError(options, "no row reads as a header. Check `delimiter` and `format`.");
  if (header.cells.length > 1) return header;
  if (!header.hasKey && findName(options.keyColumn, header.cells[0].split(/[^\p{L}\p{N}_ ]/u))) {
    const shown = JSON.stringify(header.cells[0].slice(0, 200));
    throw tableError(options, `its header at line ${header.line} reads as one column, ${shown}. Set \`delimiter\`.`);
  }
  return { ...header, delimiter: given ?? NO_DELIMITER };
}

function candidate(
  { line, cells }: Pick<Header, "line" | "cells">,
  below: readonly Pick<Header, "cells">[],
  delimiter: string,
  keyColumn: string,
): Candidate {
  const widths = below.map((row) => row.cells.length);
  const usualWidth = widths.find((width) => 2 * widths.filter((other) => other === width).length > widths.length);
  return {
    delimiter,
    line,
    cells,
    rowWidth: usualWidth ?? cells.length,
    hasKey: findName(keyColumn, cells) !== undefined,
    filled: cells.filter(isFilled).length,
    fitsRows: usualWidth === cells.length,
  };
}

function likeliest(candidates: Candidate[]): Candidate | undefined {
  candidates.sort((a, b) => a.line - b.line || Number(b.hasKey) - Number(a.hasKey) || b.cells.length - a.cells.length);
  const keyed = candidates.find((row) => row.hasKey && row.filled > 1);
  const isPlain = keyed?.fitsRows && keyed.cells.every((cell) => /^\s*(\p{L}[\p{L}\p{N}\s_.-]*)?$/u.test(cell));
  // Otherwise names above it win, or a cell that says "code" would make a header of a row of data.
  const ofMany = isPlain
    ? keyed
    : candidates.find((row) => row === keyed || (row.filled > 1 && row.fitsRows && readsAsNames(row)));
  const ofOne = candidates.find((row) => row.hasKey && row.filled === 1);
  if (!ofOne || !ofMany) return ofMany ?? ofOne ?? candidates.at(0);
  const isTitle = ofMany.hasKey && ofMany.fitsRows;
  return ofOne.line < ofMany.line && !isTitle ? ofOne : ofMany;
}

/** pandas leaves its index, the first column, without a name. */
function readsAsNames({ cells }: Header): boolean {
  return cells.every((cell, at) => /^\s*[\p{L}_]/u.test(cell) || (at === 0 && cell === ""));
}

/** Names as pandas gives them: `Unnamed: 0` for a blank, and `code.1` for the second `code`. */
export function columnNames({ cells }: Header): string[] {
  const names = new Set<string>();
  for (const [at, cell] of cells.slice(0, cells.findLastIndex(isFilled) + 1).entries()) {
    const written = cell.trim() || `Unnamed: ${at}`;
    let name = written;
    for (let copy = 1; names.has(name); copy++) name = `${written}.${copy}`;
    names.add(name);
  }
  return [...names];
}
