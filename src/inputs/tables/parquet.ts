import { isUtf8 } from "node:buffer";
import {
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type AsyncBuffer,
  type FileMetaData,
  type SchemaElement,
  type SchemaTree,
} from "hyparquet";
import { compressors as libraryCompressors, decompressLz4Raw } from "hyparquet-compressors";
import { grouped } from "../../core/counting.js";
import { messageOf, systemMessageOf } from "../../core/errors.js";
import { readHead } from "../../runtime/output/whole-file.js";
import { otherKindOfFile } from "./formats.js";
import { isObject, valueAt } from "./nested.js";
import { rowContent, tableError, type TableContent, type TableOptions, type RowStream } from "./table.js";
import { markedNumber, type WholeRow } from "./whole-rows.js";

/** Strings stay bytes until their row's turn: a row group then fits outside the heap, and bad bytes can be seen. */
const keepBytes = (bytes: Uint8Array): Uint8Array => bytes;
const parsers = { stringFromBytes: keepBytes, jsonFromBytes: keepBytes };

const compressors = {
  ...libraryCompressors,
  // The library fails on an empty page, which a column of nulls has.
  LZ4_RAW: (input: Uint8Array, length: number) => (length === 0 ? new Uint8Array() : decompressLz4Raw(input, length)),
};

interface OpenedFile {
  readonly options: TableOptions;
  readonly file: AsyncBuffer;
  readonly metadata: FileMetaData;
}

export async function open(options: TableOptions): Promise<TableContent> {
  const file = await asyncBufferFromFile(options.file);
  const metadata = await parquetMetadataAsync(file, { geoparquet: false }).catch((error: unknown) => {
    throw tableError(options, whyUnreadable(options.file, error));
  });
  const { children: columns } = parquetSchema(metadata);
  const fields = new Map([...columns, ...nestedFields(columns)].map((field) => [field.path.join("."), field]));
  for (const column of columns) fields.set(column.element.name, column);
  const elements = Array.from(fields.values(), ({ element }) => element);
  // hyparquet would round a decimal to a float, so it is not told of them.
  const schema = metadata.schema.map((element) =>
    elements.includes(element) && isDecimal(element)
      ? { ...element, converted_type: undefined, logical_type: undefined }
      : element,
  );
  const opened = { options, file, metadata: { ...metadata, schema } };
  return {
    columns: columns.map(({ element }) => element.name),
    nestedColumns: [...fields.keys()].slice(columns.length),
    rows: (wanted) =>
      readRows(
        opened,
        wanted.map((name) => fields.get(name) as SchemaTree),
      ),
    async *wholeRows() {
      for await (const rows of readGroups(opened)) for (const row of rows) yield wholeValue(row, columns) as WholeRow;
    },
  };
}

/** The fields of structs, at any depth. Lists and maps are groups too, but are marked as such. */
function nestedFields(columns: readonly SchemaTree[]): SchemaTree[] {
  const isStruct = ({ element, children }: SchemaTree): boolean =>
    children.length > 0 && !element.converted_type && !element.logical_type && element.repetition_type !== "REPEATED";
  const structs = columns.filter(isStruct);
  const fields: SchemaTree[] = [];
  for (const { children } of structs) for (const child of children) (isStruct(child) ? structs : fields).push(child);
  return fields;
}

function whyUnreadable(file: string, cause: unknown): string {
  let start: Buffer;
  try {
    start = readHead(file).subarray(0, 32);
  } catch (error) {
    return `${systemMessageOf(error)}.`;
  }
  if (start.includes("PAR1")) return `its end is cut off or damaged (${messageOf(cause)}). Copy it again.`;
  return otherKindOfFile(start) ?? "it is not a Parquet file. Set `format`.";
}

/** The rows of one group after another. By default they have every column. */
async function* readGroups({ options, file, metadata }: OpenedFile, columns?: string[]): AsyncGenerator<WholeRow[]> {
  let rowEnd = 0;
  for (const group of metadata.row_groups) {
    const rowStart = rowEnd;
    rowEnd += Number(group.num_rows);
    if (rowEnd === rowStart) continue;
    let rows: WholeRow[];
    try {
      rows = await parquetReadObjects({ file, metadata, columns, rowStart, rowEnd, compressors, parsers });
      if (rows.length !== rowEnd - rowStart) throw new Error(`it has ${grouped(rows.length)} rows`);
    } catch (error) {
      const place = `rows ${grouped(rowStart + 1)} to ${grouped(rowEnd)}`;
      throw tableError(options, `the group of ${place} is damaged or of an unknown kind (${messageOf(error)}).`);
    }
    yield rows;
  }
}

async function* readRows(opened: OpenedFile, fields: readonly SchemaTree[]): RowStream {
  const { options, file, metadata } = opened;
  const wanted = fields.map(({ path }) => path.join("."));
  const total = Number(metadata.num_rows);
  let number = 0;
  for await (const rows of readGroups(opened, [...new Set(fields.map(({ path }) => path[0]))])) {
    for (const row of rows) {
      let hasBadBytes = false;
      const decoded = (value: unknown): unknown => {
        if (Array.isArray(value)) return value.map(decoded);
        if (!(value instanceof Uint8Array)) return value;
        hasBadBytes ||= !isUtf8(value);
        return bufferOf(value).toString();
      };
      const values = fields.map(({ path, element }) => decoded(plainValue(valueAt(row, path), element)));
      const content = rowContent(values, { wanted, place: `row ${++number}`, hasBadBytes }, options);
      yield { number, bytesRead: Math.round((file.byteLength * number) / total), ...content };
    }
  }
}

/** As JSON can hold it: bytes that are no text become base64. `fields` are those of a struct. */
function wholeValue(value: unknown, fields: readonly SchemaTree[] = []): unknown {
  if (typeof value === "bigint") return markedNumber(String(value));
  if (value instanceof Uint8Array) return bufferOf(value).toString(isUtf8(value) ? "utf8" : "base64");
  if (Array.isArray(value)) return value.map((item) => wholeValue(item));
  if (!isObject(value) || value instanceof Date) return value;
  const entries = Object.entries(value).map(([key, own]) => {
    const field = fields.find(({ element }) => element.name === key);
    const plain = field ? plainValue(own, field.element) : own;
    const isSpelled = field && isDecimal(field.element) && typeof plain === "string";
    return [key, isSpelled ? markedNumber(plain) : wholeValue(plain, field?.children)];
  });
  return Object.fromEntries(entries);
}

function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function isDecimal(element: SchemaElement): boolean {
  return element.converted_type === "DECIMAL" || element.logical_type?.type === "DECIMAL";
}

function plainValue(value: unknown, element: SchemaElement): unknown {
  if (value === null || value === undefined || Number.isNaN(value)) return null;
  if (isDecimal(element)) return decimalText(value as Uint8Array | number | bigint, element.scale ?? 0);
  if (element.type === "FLOAT") return shortestFloat(value as number);
  if (!(value instanceof Date)) return value;
  // Null for a date out of range.
  const text = value.toJSON() as string | null;
  return element.converted_type === "DATE" ? text?.split("T")[0] : text;
}

function decimalText(value: Uint8Array | number | bigint, scale: number): string {
  const whole =
    value instanceof Uint8Array
      ? BigInt.asIntN(8 * value.length, BigInt(`0x0${bufferOf(value).toString("hex")}`))
      : BigInt(value);
  if (scale === 0) return String(whole);
  const digits = String(whole < 0n ? -whole : whole).padStart(scale + 1, "0");
  return `${whole < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** 0.1 in 32 bits would print as 0.10000000149011612. */
function shortestFloat(value: number): number {
  for (let digits = 1; ; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
}
