// Rows are cut apart before a parser sees them. A streaming parser would hold a cell of any size in memory, and could
// not go on after a row that it refuses.
import { NEWLINE } from "../../core/bytes.js";
import { tooLarge, type RowProblem, type TableOptions } from "./table.js";
import type { TextChunk } from "./text-chunks.js";

/** Follows a format's quotes and brackets from chunk to chunk, just enough to know where a row ends. */
export interface RowScanner {
  /** The place of the next byte that separates two rows, or -1. */
  findEnd(bytes: Buffer, from: number): number;
}

export interface RawRow {
  /** Null for a row that was too large to keep. */
  readonly bytes: Buffer | null;
  readonly size: number;
  readonly line: number;
  readonly lastLine: number;
  readonly bytesRead: number;
  /** The row ends at the end of the file. Every file has one such row, which may be empty. */
  readonly isLast: boolean;
}

export const lineScanner: RowScanner = { findEnd: (bytes, from) => bytes.indexOf(NEWLINE, from) };

/** Half of the longest string that V8 makes. */
const MOST_ROW_BYTES = 1 << 28;

/** Leaves room for escapes, and for columns that nobody asked for. */
function rowLimit({ maxCellBytes }: TableOptions): number {
  return Math.min(MOST_ROW_BYTES, 8 * (maxCellBytes ?? Infinity) + (1 << 20));
}

/** When a row is yielded, the scanner has seen nothing after it. */
export async function* rawRows(
  chunks: AsyncIterable<TextChunk> | Iterable<TextChunk>,
  scanner: RowScanner,
  options: TableOptions,
): AsyncGenerator<RawRow> {
  const limit = rowLimit(options);
  let parts: Buffer[] = [];
  let [size, line, lastLine, bytesRead] = [0, 1, 1, 0];
  const row = (isLast: boolean): RawRow => {
    const bytes = size > limit ? null : parts.length === 1 ? parts[0] : Buffer.concat(parts);
    return { bytes, size, line, lastLine, bytesRead, isLast };
  };
  for await (const chunk of chunks) {
    bytesRead = chunk.bytesRead;
    for (let from = 0; from < chunk.bytes.length;) {
      const end = scanner.findEnd(chunk.bytes, from);
      const part = chunk.bytes.subarray(from, end < 0 ? undefined : end);
      size += part.length;
      lastLine += countLineEnds(part);
      if (size <= limit) parts.push(part);
      if (end < 0) break;
      yield row(false);
      if (chunk.bytes[end] === NEWLINE) lastLine++;
      [parts, size, line, from] = [[], 0, lastLine, end + 1];
    }
  }
  yield row(true);
}

function countLineEnds(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) count++;
  return count;
}

export function placeOf({ line, lastLine }: Pick<RawRow, "line" | "lastLine">): string {
  return lastLine > line ? `lines ${line} to ${lastLine}` : `line ${line}`;
}

export function rowTooLarge(row: RawRow, { maxCellBytes }: TableOptions): RowProblem {
  return tooLarge(placeOf(row), "the row", row.size, Math.min(maxCellBytes ?? Infinity, MOST_ROW_BYTES));
}
