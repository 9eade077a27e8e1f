import { parse } from "csv-parse/sync";
import { NEWLINE, SPACE } from "../../core/bytes.js";
import { placeOf, rawRows, rowTooLarge, type RawRow, type RowScanner } from "./raw-rows.js";
import { badRow, tableError, type RowProblem, type TableOptions } from "./table.js";
import type { TextChunk } from "./text-chunks.js";

type CsvRecord = { readonly row: RawRow } & ({ readonly cells: string[] } | { readonly skip: RowProblem });

const QUOTE = 0x22;
const [CELL_START, BARE, QUOTED, AFTER_QUOTE, PADDING] = [0, 1, 2, 3, 4];
const QUOTING_RULE = 'A quote inside a quoted cell must be doubled ("").';

class CsvScanner implements RowScanner {
  state = CELL_START;
  /** The next three describe the current row. */
  quotes = 0;
  hasStrayQuote = false;
  hasSpaceAroundQuotes = false;
  private delimiterBytesSeen = 0;
  private previous = 0;

  constructor(private readonly delimiter: Buffer) {}

  findEnd(bytes: Buffer, from: number): number {
    for (let at = from; at < bytes.length; at++) {
      if (this.state === QUOTED) {
        at = bytes.indexOf(QUOTE, at);
        if (at < 0) break;
        this.quotes++;
        this.state = AFTER_QUOTE;
      } else if (bytes[at] === NEWLINE) return at;
      else this.stepOutsideQuotes(bytes[at]);
    }
    return -1;
  }

  startRow(): void {
    this.state = CELL_START;
    this.quotes = this.delimiterBytesSeen = this.previous = 0;
    this.hasStrayQuote = this.hasSpaceAroundQuotes = false;
  }

  private stepOutsideQuotes(byte: number): void {
    const { state, previous } = this;
    this.previous = byte;
    if (byte === this.delimiter[this.delimiterBytesSeen]) {
      if (++this.delimiterBytesSeen < this.delimiter.length) return;
      this.state = CELL_START;
      this.delimiterBytesSeen = this.previous = 0;
      return;
    }
    const isClosed = state === AFTER_QUOTE || state === PADDING;
    const isInText = state === BARE || this.delimiterBytesSeen > 0;
    this.delimiterBytesSeen = 0;
    if (byte === QUOTE) this.quotes++;
    if (byte === QUOTE && !isInText && state !== PADDING) {
      this.hasSpaceAroundQuotes ||= previous === SPACE;
      this.state = QUOTED;
    } else if (byte === SPACE && !isInText) {
      this.hasSpaceAroundQuotes ||= isClosed;
      this.state = isClosed ? PADDING : CELL_START;
    } else {
      this.hasStrayQuote ||= isClosed;
      this.state = BARE;
    }
  }
}

/** Yields the rows that are not empty. Throws if a stray quote makes it unclear where the next row starts. */
export async function* csvRecords(
  chunks: AsyncIterable<TextChunk> | Iterable<TextChunk>,
  delimiter: string,
  options: TableOptions,
): AsyncGenerator<CsvRecord> {
  const scanner = new CsvScanner(Buffer.from(delimiter));
  for await (const row of rawRows(chunks, scanner, options)) {
    const { state, quotes, hasStrayQuote, hasSpaceAroundQuotes } = scanner;
    scanner.startRow();
    if (state === QUOTED) {
      throw tableError(options, `a quote in the row at line ${row.line} is never closed. ${QUOTING_RULE}`);
    }
    if (hasStrayQuote && (row.lastLine > row.line || quotes % 2 === 1)) {
      const cause = `the row at line ${row.line} has a quote that is not closed or not doubled`;
      throw tableError(options, `${cause}, so the rows after it cannot be told apart. ${QUOTING_RULE}`);
    }
    if (hasStrayQuote) yield { row, skip: badRow(placeOf(row), "text follows the quote that closes a cell") };
    else if (!row.bytes) yield { row, skip: rowTooLarge(row, options) };
    else if (row.size > 0) {
      const [cells = []] = parse(row.bytes, {
        delimiter,
        record_delimiter: "\n",
        // Tab-separated code often has quotes in cells that are not quoted.
        relax_quotes: true,
        // Trimming would remove the indentation of code, so it is on only for a row with spaces around its quotes.
        trim: hasSpaceAroundQuotes,
      });
      if (cells.some(isFilled)) yield { row, cells };
    }
  }
}

export function isFilled(cell: string): boolean {
  return /\S/.test(cell);
}
