import { count, type Counter } from "../core/counting.js";
import type { Holdout } from "../dataset/sample.js";
import type { Inputs } from "../inputs/inputs.js";
import type { Source } from "../inputs/source.js";

// Large enough that passing it between threads costs little, small enough that its output fits in memory many times.
const BATCH_BYTES = 256 * 1024;
const BATCH_FILES = 128;

// An estimate of a batch's share of a table's file. It is low, since rows may be short and the file compressed.
const TABLE_BYTES_A_BATCH = 32 * 1024;

/** Sources of one language and holdout, which a worker mines into one chunk for each storage. */
export interface SourceBatch {
  readonly language: string;
  readonly holdout: Holdout;
  readonly files: Source[];
  bytes: number;
}

/** The boundaries depend on the input alone, never on the number of threads. All of a holdout's batches come before the next holdout's. */
export async function* planBatches(inputs: Inputs, { hasDistinctIds = false } = {}): AsyncGenerator<SourceBatch> {
  for (const holdout of inputs.holdouts) {
    const open = new Map<string, SourceBatch>();
    for await (const source of inputs.sources([holdout])) {
      const { language, bytes } = source;
      let batch = open.get(language);
      if (!batch || !hasRoom(batch, source) || (hasDistinctIds && hasId(batch, source))) {
        if (batch) yield batch;
        batch = { language, holdout, files: [], bytes: 0 };
        open.set(language, batch);
      }
      batch.files.push(source);
      batch.bytes += bytes;
    }
    yield* open.values();
  }
}

function hasRoom({ files, bytes }: SourceBatch, source: Source): boolean {
  return bytes + source.bytes <= BATCH_BYTES && files.length < BATCH_FILES;
}

/** A study matches samples by id within a batch, and a table's own ids may repeat. */
function hasId({ files }: SourceBatch, { row }: Source): boolean {
  return row?.id != null && files.some((other) => other.row?.id === row.id);
}

/** About how many batches there are, so that no more threads start than have work. */
export function estimateBatches({ listed, tables, bytes }: Inputs): number {
  const fills: Counter = {};
  let tableBytes = bytes;
  for (const source of listed) {
    const fill = Math.min(Math.max(source.bytes / BATCH_BYTES, 1 / BATCH_FILES), 1);
    count(fills, `${source.language}/${source.holdout}`, fill);
    tableBytes -= source.bytes;
  }
  const ofTables = Math.max(tables, Math.ceil(tableBytes / TABLE_BYTES_A_BATCH));
  return Object.values(fills).reduce((sum, fill) => sum + Math.ceil(fill), ofTables);
}

/** How much of the input's bytes a batch stands for. */
export function weightOf({ files }: SourceBatch): number {
  return files.reduce((sum, { weight, bytes }) => sum + (weight ?? bytes), 0);
}
