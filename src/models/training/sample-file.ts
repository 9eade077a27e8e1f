// Samples in any order, from a dataset's holdout or from pairs in memory.
import { openLineFile, type IndexedLines } from "../../dataset/line-file.js";
import type { DecodedSample } from "../../dataset/storage.js";
import { sha256Of } from "../../runtime/hash.js";
import { reversed } from "../words/text.js";

interface InMemory extends Pick<IndexedLines, "offsets" | "sha256"> {
  /** Each sample as JSON. */
  readonly bytes: Uint8Array;
}

/** Plain data, which threads share. */
export type SampleFile = (IndexedLines & { readonly reverse?: boolean }) | InMemory;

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

export async function openSamples(file: SampleFile): Promise<SampleReader> {
  if ("bytes" in file) {
    const { bytes, offsets } = file;
    const text = Buffer.from(bytes.buffer);
    return { sample: (line) => JSON.parse(text.toString("utf8", offsets[line], offsets[line + 1])) as DecodedSample };
  }
  const reader = await openLineFile(file);
  return file.reverse ? { sample: (line) => reversed(reader.sample(line)), close: () => reader.close() } : reader;
}
