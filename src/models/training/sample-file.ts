// Samples in any order, from a dataset's holdout or from memory.
import { openLineFile, type IndexedLines } from "../../dataset/line-file.js";
import type { Manifest } from "../../dataset/manifest.js";
import { verifyFile, type LocatedPart } from "../../dataset/open-dataset.js";
import type { DecodedSample } from "../../dataset/storage.js";
import { loadFile, PARQUET_FILE } from "../../dataset/storages/parquet.js";
import { fileIn } from "../../dataset/stored-file.js";
import { sha256Of } from "../../runtime/hash.js";
import { reversed } from "../words/text.js";

interface InMemory extends Pick<IndexedLines, "offsets" | "sha256"> {
  /** Each sample as JSON. */
  readonly bytes: Uint8Array;
}

/** Plain data, which threads share. */
export type SampleFile = (IndexedLines | InMemory) & { readonly reverse?: boolean };

export interface SampleReader {
  sample(line: number): DecodedSample;
  close?(): void;
}

export function inMemory(samples: readonly DecodedSample[]): SampleFile {
  const lines = samples.map((sample) => JSON.stringify(sample));
  const offsets = new Float64Array(lines.length + 1);
  lines.forEach((line, at) => (offsets[at + 1] = offsets[at] + Buffer.byteLength(line)));
  const bytes = Buffer.from(new SharedArrayBuffer(offsets[lines.length]));
  lines.forEach((line, at) => bytes.write(line, offsets[at]));
  // The tokens stand for the text.
  return { bytes, offsets, sha256: sha256Of(samples.map((sample) => JSON.stringify({ ...sample, text: undefined }))) };
}

/** One row of Parquet costs its whole row group, so the code is read once. Only finding copies needs the tokens. */
export async function codeOfParquet(manifest: Manifest, part: LocatedPart, withTokens: boolean): Promise<SampleFile> {
  const { dataset, name, path } = fileIn(part.languageFolder, part.holdout, PARQUET_FILE);
  await verifyFile(dataset, manifest, name);
  const columns = ["label", "writtenLabel", "code", ...(withTokens ? ["tokens"] : [])];
  const samples: DecodedSample[] = [];
  for await (const sample of (await loadFile()).readRows<DecodedSample>(path, columns)) samples.push(sample);
  return inMemory(samples);
}

export async function openSamples(file: SampleFile): Promise<SampleReader> {
  const reader = "bytes" in file ? memoryReader(file) : await openLineFile(file);
  return file.reverse ? { sample: (line) => reversed(reader.sample(line)), close: () => reader.close?.() } : reader;
}

function memoryReader({ bytes, offsets }: InMemory): SampleReader {
  const text = Buffer.from(bytes.buffer);
  return { sample: (line) => JSON.parse(text.toString("utf8", offsets[line], offsets[line + 1])) as DecodedSample };
}
