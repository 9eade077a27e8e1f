import { join } from "node:path";
import { int32sOf } from "../../core/bytes.js";
import { metadataOf } from "../metadata.js";
import type { Holdout } from "../sample.js";
import type { StorageOutput } from "../staged-files.js";
import { defineStorage, type Chunk, type Encoder, type Writer } from "../storage.js";
import { LocalWords, type Words } from "./local-words.js";
import type { ParquetFile } from "./parquet-file.js";
import { PARQUET_FILE, type ParquetRow } from "./parquet-schema.js";

interface Dictionary extends Words {
  /** For each sample, the columns that are not about its nodes, as JSON. */
  readonly descriptions: readonly string[];
}

// Loaded on use, since it brings the Parquet libraries.
const loadFile = (): Promise<typeof import("./parquet-file.js")> => import("./parquet-file.js");

export const parquet = defineStorage({
  name: "parquet",
  description: "Trees and metadata as typed columns, a row a sample, for pandas, pyarrow and DuckDB.",
  options: (z) => ({
    withRanges: z.boolean().default(false).describe("Adds the column `ranges`, with a range for each node."),
  }),
  encoder: ({ withRanges }) => encoder(withRanges),
  writer: ({ withRanges }, output) => writer(output, withRanges),
  async *read(folder, holdout, { withRanges }) {
    yield* (await loadFile()).readParquetFile(join(folder, holdout, PARQUET_FILE), withRanges);
  },
});

/** Writes integers: a sample's description and node count, then each node's type, token, parent and perhaps range. */
function encoder(withRanges: boolean): Encoder<Dictionary> {
  const words = new LocalWords();
  const descriptions: string[] = [];
  return {
    encode(sample, out) {
      const { tree, lines, writtenLabel, hasSyntaxError } = sample;
      out.int32(descriptions.push(JSON.stringify({ ...metadataOf(sample), writtenLabel, hasSyntaxError })) - 1);
      out.int32(tree.nodeCount);
      for (let node = 0; node < tree.nodeCount; node++) {
        out.int32(words.type(sample, node));
        out.int32(words.token(sample, node));
        out.int32(tree.parent[node]);
        if (!withRanges) continue;
        const { start, end } = lines.range(tree.start[node], tree.end[node]);
        for (const number of [start.l, start.c, end.l, end.c]) out.int32(number);
      }
    },
    dictionary: () => ({ ...words.words(), descriptions }),
  };
}

function* rowsOf({ bytes, dictionary }: Chunk<Dictionary>, withRanges: boolean): Generator<ParquetRow> {
  const typeNames = dictionary.types.map(decodeURIComponent);
  const numbers = int32sOf(bytes);
  let at = 0;
  const next = (): number => numbers[at++];
  while (at < numbers.length) {
    const description = JSON.parse(dictionary.descriptions[next()]) as ParquetRow;
    const row: ParquetRow = { ...description, types: [], tokens: [], parents: [], ranges: withRanges ? [] : undefined };
    for (let left = next(); left > 0; left--) {
      row.types.push(typeNames[next()]);
      row.tokens.push(dictionary.tokens[next()]);
      row.parents.push(next());
      row.ranges?.push({ start: { l: next(), c: next() }, end: { l: next(), c: next() } });
    }
    yield row;
  }
}

function writer(output: StorageOutput, withRanges: boolean): Writer<Dictionary> {
  const files = new Map<Holdout, ParquetFile>();
  return {
    async write(chunk, holdout) {
      const append = (bytes: Uint8Array): void => output.append(`${holdout}/${PARQUET_FILE}`, bytes);
      const file = files.get(holdout) ?? new (await loadFile()).ParquetFile(append, withRanges);
      files.set(holdout, file);
      for (const row of rowsOf(chunk, withRanges)) await file.add(row);
    },
    async finish() {
      for (const file of files.values()) await file.finish();
    },
  };
}
