import type { MinedBatch } from "./batch-collector.js";

/** A shard's totals are its even share of the input's. */
export interface Progress {
  /** With the rows of tables. */
  readonly files: number;
  /** Without them, since they are not known before they are read. */
  readonly totalFiles: number;
  readonly tables: number;
  /** Of source, or of a table's file. */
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
