import type { MinedBatch } from "./batch-collector.js";

/** For a shard, the totals are the input's divided by the number of shards. */
export interface Progress {
  /** Files and rows that are done. */
  readonly files: number;
  /** Files only: a table's rows are not known before it is read. */
  readonly totalFiles: number;
  readonly tables: number;
  /** Bytes of source files and of tables' files that are done. */
  readonly bytes: number;
  readonly totalBytes: number;
  readonly samples: number;
}

export interface MinedSoFar {
  batches: number;
  files: number;
  bytes: number;
  samples: number;
  /** By language. */
  readonly parsers: Record<string, MinedBatch["parser"]>;
}
