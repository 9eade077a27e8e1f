import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from "hyparquet";
import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import type { StoredNode, StoredSample } from "../storage.js";
import { parquetLayout, type ParquetRow } from "./parquet-schema.js";

// A row group ends at either, so where it ends depends on the samples alone.
const GROUP_ROWS = 10_000;
const GROUP_NODES = 250_000;
/** Nobody filters by their least and greatest values, which take long to find. */
const NODE_COLUMNS = new Set(["types", "tokens", "parents", "ranges"]);

/** A file that is being written, of which one row group is in memory. */
export class ParquetFile {
  private readonly bytes = new ByteWriter();
  private readonly writer: ParquetWriter;
  private readonly columns: readonly (keyof ParquetRow)[];
  private rows: ParquetRow[] = [];
  private nodeCount = 0;

  constructor(
    private readonly append: (bytes: Uint8Array) => void,
    withRanges: boolean,
  ) {
    const { columns, schema } = parquetLayout(withRanges);
    this.columns = columns;
    this.writer = new ParquetWriter({ writer: this.bytes, schema });
  }

  async add(row: ParquetRow): Promise<void> {
    this.nodeCount += row.parents.length;
    if (this.rows.push(row) === GROUP_ROWS || this.nodeCount >= GROUP_NODES) await this.writeGroup();
  }

  async finish(): Promise<void> {
    if (this.rows.length > 0) await this.writeGroup();
    await this.writer.finish();
    this.drain();
  }

  private async writeGroup(): Promise<void> {
    const { rows } = this;
    const columnData = this.columns.map((name) => ({
      name,
      data: rows.map((row) => row[name] ?? null),
      statistics: !NODE_COLUMNS.has(name),
    }));
    await this.writer.write({ columnData, rowGroupSize: rows.length });
    this.rows = [];
    this.nodeCount = 0;
    this.drain();
  }

  private drain(): void {
    this.append(this.bytes.getBytes());
    // Its `offset`, the position in the file, runs on.
    this.bytes.index = 0;
  }
}

export async function* readParquetFile(path: string, withRanges: boolean): AsyncGenerator<StoredSample> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  const columns = ["label", "writtenLabel", "types", "tokens", "parents", ...(withRanges ? ["ranges"] : [])];
  let rowEnd = 0;
  for (const group of metadata.row_groups) {
    const rowStart = rowEnd;
    rowEnd += Number(group.num_rows);
    const rows = (await parquetReadObjects({ file, metadata, columns, rowStart, rowEnd })) as ParquetRow[];
    for (const row of rows) yield { label: row.label, writtenLabel: row.writtenLabel, ast: astOf(row) };
  }
}

function astOf({ types, tokens, parents, ranges }: ParquetRow): StoredNode[] {
  const ast = types.map((typeLabel, node): StoredNode => {
    return { token: tokens[node], typeLabel, children: [], ...(ranges && { range: ranges[node] }) };
  });
  for (let node = 1; node < ast.length; node++) ast[parents[node]].children.push(node);
  return ast;
}
