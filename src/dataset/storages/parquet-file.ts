import { deserialize, serialize } from "node:v8";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } from "hyparquet";
import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import { int32sOf } from "../../core/bytes.js";
import type { EdgeKind } from "../graph.js";
import type { Chunk, StoredNode, StoredSample } from "../storage.js";
import type { Words } from "./local-words.js";
import { graphColumns, treeColumns, type Columns, type ParquetRow } from "./parquet-schema.js";

// A row group ends at whichever limit comes first, so its end depends on the samples alone, and not on the chunks.
const GROUP_ROWS = 10_000;
const GROUP_NODES = 250_000;
const GROUP_CHARACTERS = 32_000_000;
/** These get no statistics: their least and greatest values take long to find, and nobody filters by them. */
const NODE_COLUMNS = new Set([
  "code",
  "types",
  "tokens",
  "parents",
  "starts",
  "ends",
  "fields",
  "ranges",
  "lines",
  "edges",
]);
/** What a sample reads back from. Before format 4 a file lacks `code`, `starts`, `ends` and `fields`. */
const SAMPLE_COLUMNS = [
  "label",
  "writtenLabel",
  "code",
  "types",
  "tokens",
  "parents",
  "starts",
  "ends",
  "fields",
  "ranges",
];

export interface RowWords extends Words {
  /** The first is empty, for no field. */
  readonly fields: readonly string[];
  /** For each sample, the columns that are not about its nodes, as JSON. */
  readonly descriptions: readonly string[];
}

/** Some samples of a chunk. */
interface EncodedRows {
  readonly numbers: Int32Array;
  readonly dictionary: RowWords;
}

export interface RowLayout extends Columns {
  rowsOf(encoded: EncodedRows): Iterable<object>;
}

export function treeLayout(withRanges: boolean, carry?: readonly string[]): RowLayout {
  return { ...treeColumns(withRanges, carry), rowsOf: (encoded) => rowsOf(encoded, withRanges) };
}

/** A graph's whole row is its description. */
export function graphLayout(kinds: readonly EdgeKind[]): RowLayout {
  return {
    ...graphColumns(kinds),
    *rowsOf({ numbers, dictionary }) {
      for (let at = 0; at < numbers.length; at += 2) yield JSON.parse(dictionary.descriptions[numbers[at]]) as object;
    },
  };
}

/** What a file has gained since the last checkpoint. */
export interface SavedFile {
  /** The library holds these until it writes the footer. An index points into its group, and serializing keeps that. */
  readonly groups: ParquetWriter["row_groups"];
  readonly indexes: ParquetWriter["pendingIndexes"];
  readonly offset: number;
  /** These four are of the group that is open. */
  readonly packedRows: Uint8Array | undefined;
  readonly rowCount: number;
  readonly nodeCount: number;
  readonly characterCount: number;
}

/** A file that is being written, of which one row group is in memory. */
export class ParquetFile {
  private readonly bytes = new ByteWriter();
  private readonly writer: ParquetWriter;
  /** The open group: the rows that were saved, compressed so that the journal stays small, and then the newer ones. */
  private packedRows: Uint8Array[] = [];
  private newRows: EncodedRows[] = [];
  private rowCount = 0;
  private nodeCount = 0;
  private characterCount = 0;
  private savedGroups = 0;
  private savedIndexes = 0;

  constructor(
    private readonly append: (bytes: Uint8Array) => void,
    private readonly layout: RowLayout,
  ) {
    this.writer = new ParquetWriter({ writer: this.bytes, schema: layout.schema });
  }

  async add({ bytes, ends, dictionary }: Chunk<RowWords>): Promise<void> {
    const numbers = int32sOf(bytes);
    let from = 0;
    for (const [row, end] of ends.entries()) {
      // A sample's first number is that of its description, and its second is its node count.
      const first = (ends[row - 1] ?? 0) / 4;
      this.characterCount += dictionary.descriptions[numbers[first]].length;
      this.nodeCount += numbers[first + 1];
      const isFull =
        ++this.rowCount === GROUP_ROWS || this.nodeCount >= GROUP_NODES || this.characterCount >= GROUP_CHARACTERS;
      if (!isFull && row < ends.length - 1) continue;
      this.newRows.push({ numbers: numbers.slice(from, end / 4), dictionary });
      from = end / 4;
      if (isFull) await this.writeGroup();
    }
  }

  async finish(): Promise<void> {
    if (this.rowCount > 0) await this.writeGroup();
    await this.writer.finish();
    this.drain();
  }

  save(): SavedFile {
    const { writer, rowCount, nodeCount, characterCount } = this;
    const packedRows = this.newRows.length > 0 ? deflateRawSync(serialize(this.newRows), { level: 1 }) : undefined;
    if (packedRows) this.packedRows.push(packedRows);
    this.newRows = [];
    const groups = writer.row_groups.slice(this.savedGroups);
    const indexes = writer.pendingIndexes.slice(this.savedIndexes);
    this.savedGroups += groups.length;
    this.savedIndexes += indexes.length;
    return { groups, indexes, offset: this.bytes.offset, packedRows, rowCount, nodeCount, characterCount };
  }

  restore({ groups, indexes, offset, packedRows, rowCount, nodeCount, characterCount }: SavedFile): void {
    const { writer } = this;
    if (groups.length > 0) {
      this.packedRows = [];
      // The file's first bytes went out with its first group.
      this.bytes.index = 0;
    }
    if (packedRows) this.packedRows.push(packedRows);
    for (const group of groups) writer.num_rows += group.num_rows;
    this.savedGroups = writer.row_groups.push(...groups);
    this.savedIndexes = writer.pendingIndexes.push(...indexes);
    this.bytes.offset = offset;
    this.rowCount = rowCount;
    this.nodeCount = nodeCount;
    this.characterCount = characterCount;
  }

  private async writeGroup(): Promise<void> {
    const saved = this.packedRows.flatMap((packed) => deserialize(inflateRawSync(packed)) as EncodedRows[]);
    const rows = [...saved, ...this.newRows].flatMap((encoded) => [...this.layout.rowsOf(encoded)]);
    const columnData = this.layout.columns.map((name) => ({
      name,
      data: rows.map((row) => (row as Record<string, unknown>)[name] ?? null),
      statistics: !NODE_COLUMNS.has(name),
    }));
    await this.writer.write({ columnData, rowGroupSize: rows.length });
    this.packedRows = [];
    this.newRows = [];
    this.rowCount = this.nodeCount = this.characterCount = 0;
    this.drain();
  }

  private drain(): void {
    this.append(this.bytes.getBytes());
    // Its `offset`, the position in the file, runs on.
    this.bytes.index = 0;
  }
}

function* rowsOf({ numbers, dictionary }: EncodedRows, withRanges: boolean): Generator<ParquetRow> {
  const typeNames = dictionary.types.map(decodeURIComponent);
  let at = 0;
  const next = (): number => numbers[at++];
  while (at < numbers.length) {
    const description = JSON.parse(dictionary.descriptions[next()]) as ParquetRow;
    const row: ParquetRow = {
      ...description,
      types: [],
      tokens: [],
      parents: [],
      starts: [],
      ends: [],
      fields: [],
      ranges: withRanges ? [] : undefined,
    };
    for (let left = next(); left > 0; left--) {
      row.types.push(typeNames[next()]);
      row.tokens.push(dictionary.tokens[next()]);
      row.parents.push(next());
      row.starts.push(next());
      row.ends.push(next());
      row.fields.push(dictionary.fields[next()] || null);
      row.ranges?.push({ start: { l: next(), c: next() }, end: { l: next(), c: next() } });
    }
    yield row;
  }
}

/** With those of the `wanted` columns that the file has. By default with all. */
export async function* readRows<Row>(path: string, wanted?: readonly string[]): AsyncGenerator<Row> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  const columns = parquetSchema(metadata)
    .children.map(({ element }) => element.name)
    .filter((name) => wanted?.includes(name) ?? true);
  let rowEnd = 0;
  for (const group of metadata.row_groups) {
    const rowStart = rowEnd;
    rowEnd += Number(group.num_rows);
    yield* (await parquetReadObjects({ file, metadata, columns, rowStart, rowEnd })) as Row[];
  }
}

export async function* readParquetFile(path: string): AsyncGenerator<StoredSample> {
  for await (const row of readRows<ParquetRow>(path, SAMPLE_COLUMNS)) {
    const { label, writtenLabel, code, starts, ends, fields } = row;
    const withCode = Object.hasOwn(row, "code") && { code, starts, ends, fields: fields.map((field) => field ?? null) };
    yield { label, writtenLabel, ast: astOf(row), ...withCode };
  }
}

function astOf({ types, tokens, parents, ranges }: ParquetRow): StoredNode[] {
  const ast = types.map((typeLabel, node): StoredNode => {
    return { token: tokens[node], typeLabel, children: [], ...(ranges && { range: ranges[node] }) };
  });
  for (let node = 1; node < ast.length; node++) ast[parents[node]].children.push(node);
  return ast;
}
