import { NameTable } from "../../core/name-table.js";
import { codeWithSpans } from "../code/sample-code.js";
import { metadataOf } from "../metadata.js";
import type { Holdout } from "../sample.js";
import type { StorageOutput } from "../storage-output.js";
import { defineStorage, type Encoder, type Writer } from "../storage.js";
import { fileIn } from "../stored-file.js";
import { Renumbering } from "../vocabulary.js";
import { LocalWords } from "./local-words.js";
import type { ParquetFile, RowLayout, RowWords, SavedFile } from "./parquet-file.js";
import { treeForm } from "./tree-form.js";

export const PARQUET_FILE = "samples.parquet";

type Library = typeof import("./parquet-file.js");

// Loaded on use, since it brings the Parquet libraries.
export const loadFile = (): Promise<Library> => import("./parquet-file.js");

export const parquet = defineStorage({
  name: "parquet",
  description: "Code, trees and metadata as typed columns, one row per sample, for Hugging Face, pandas and DuckDB.",
  options: (z) => ({
    withRanges: z.boolean().default(false).describe("Adds the column `ranges`, with a range for each node."),
  }),
  encoder: ({ withRanges }) => encoder(withRanges),
  writer: ({ withRanges }, output, context) =>
    parquetWriter(output, PARQUET_FILE, ({ treeLayout }) => treeLayout(withRanges, context?.carry)),
  resumes: true,
  form: treeForm,
  codeSinceFormat: 4,
  table: { file: PARQUET_FILE },
  async *read(folder, holdout) {
    yield* (await loadFile()).readParquetFile(fileIn(folder, holdout, PARQUET_FILE).path);
  },
});

/** Writes integers: a sample's description and node count, then each node's type, token, parent, span, field and perhaps range. */
function encoder(withRanges: boolean): Encoder<RowWords> {
  const words = new LocalWords();
  const descriptions: string[] = [];
  const fields = new NameTable([""]);
  let fieldIds: Renumbering | undefined;
  return {
    encode(sample, out) {
      const { tree, lines, writtenLabel, hasSyntaxError } = sample;
      const { code, starts, ends } = codeWithSpans(sample);
      fieldIds ??= new Renumbering((id) => fields.intern(tree.names.fields.names[id]));
      out.int32(descriptions.push(JSON.stringify({ ...metadataOf(sample), writtenLabel, hasSyntaxError, code })) - 1);
      out.int32(tree.nodeCount);
      for (let node = 0; node < tree.nodeCount; node++) {
        out.int32(words.type(sample, node));
        out.int32(words.token(sample, node));
        out.int32(tree.parent[node]);
        out.int32(starts[node]);
        out.int32(ends[node]);
        out.int32(node > 0 && tree.field[node] > 0 ? fieldIds.of(tree.field[node]) : 0);
        if (!withRanges) continue;
        const { start, end } = lines.range(tree.start[node], tree.end[node]);
        for (const number of [start.l, start.c, end.l, end.c]) out.int32(number);
      }
    },
    dictionary: () => ({ ...words.words(), fields: fields.names, descriptions }),
  };
}

export function parquetWriter(
  output: StorageOutput,
  name: string,
  layoutIn: (library: Library) => RowLayout,
): Writer<RowWords, [Holdout, SavedFile][]> {
  const files = new Map<Holdout, ParquetFile>();
  async function fileOf(holdout: Holdout): Promise<ParquetFile> {
    const append = (bytes: Uint8Array): void => output.append(`${holdout}/${name}`, bytes);
    const library = await loadFile();
    const file = files.get(holdout) ?? new library.ParquetFile(append, layoutIn(library));
    files.set(holdout, file);
    return file;
  }
  return {
    write: async (chunk, holdout) => (await fileOf(holdout)).add(chunk),
    async finish() {
      for (const file of files.values()) await file.finish();
    },
    save: () => Array.from(files, ([holdout, file]) => [holdout, file.save()]),
    async restore(saved) {
      for (const [holdout, file] of saved) (await fileOf(holdout)).restore(file);
    },
  };
}
