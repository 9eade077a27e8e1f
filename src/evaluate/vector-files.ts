import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { FileHandle } from "node:fs/promises";
import { writeOrKeep } from "../runtime/output/keep-unfinished.js";
import { Output, type FileKind } from "../runtime/output/output.js";
import type { ReadPath } from "../runtime/output/paths.js";
import { readHead } from "../runtime/output/whole-file.js";
import { writeAnswers } from "./answer-files.js";
import type { Embedded } from "./embed.js";

// Version 1.0 of NumPy's format pads its header to a multiple of 64 bytes. This leaves room for any shape.
const NPY_HEADER_BYTES = 128;
const NPY_MAGIC = "\x93NUMPY\x01\x00";
// NumPy ends its header with a comma, which the format does not need. Leaving it out tells our matrix from the user's.
const OWN_HEADER = /^.{10}\{'descr': '<f4', 'fortran_order': False, 'shape': \(\d+, \d+\)\}/s;
const NPY_ENDING = /\.npy$/i;

/** With the nine digits that give each 32-bit float back. */
export function plainVector({ vector, ...rest }: Embedded): object {
  return { ...rest, vector: Array.from(vector, (value) => Number(value.toPrecision(9))) };
}

/**
 * Writes a matrix if the name ends in `.npy`, with the ids of its rows beside it, and else JSONL. Returns the files.
 * It replaces only earlier vectors, and none of `inputs`.
 */
export async function writeVectors(
  file: string,
  vectors: AsyncIterable<Embedded>,
  inputs: readonly ReadPath[] = [],
): Promise<string[]> {
  if (!NPY_ENDING.test(file)) {
    await writeAnswers(file, "vectors", inputs, async (add) => {
      for await (const embedded of vectors) add(plainVector(embedded));
    });
    return [file];
  }
  const idsFile = file.replace(NPY_ENDING, ".ids.txt");
  const kind: FileKind = {
    noun: "vectors",
    files: [basename(idsFile)],
    recognizes: (marker) => existsSync(idsFile) && OWN_HEADER.test(readHead(marker).toString("latin1")),
    keepsUnfinished: true,
  };
  const output = Output.file(file, kind, { inputs });
  await writeOrKeep(output, output.marker, () =>
    output.stage(output.marker, async (matrix) => {
      const ids: string[] = [];
      await writeMatrix(matrix, vectors, ids).finally(() => output.stage(basename(idsFile), ids));
    }),
  );
  return [file, idsFile];
}

/** After a failure too, the file is a sound matrix of the rows so far. */
async function writeMatrix(matrix: FileHandle, vectors: AsyncIterable<Embedded>, ids: string[]): Promise<void> {
  let columns = 0;
  try {
    for await (const { id, vector } of vectors) {
      const bytes = new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength);
      if (ids.length === 0) await matrix.appendFile(npyHeader(0, 0));
      await matrix.appendFile(bytes);
      ids.push(`${id.replace(/\p{Cc}/gu, encodeURIComponent)}\n`);
      columns = vector.length;
    }
    if (ids.length === 0) await matrix.appendFile(npyHeader(0, 0));
  } finally {
    if (ids.length > 0) await matrix.write(npyHeader(ids.length, columns), 0, NPY_HEADER_BYTES, 0);
  }
}

function npyHeader(rows: number, columns: number): Buffer {
  const length = NPY_HEADER_BYTES - NPY_MAGIC.length - 2;
  const fields = `{'descr': '<f4', 'fortran_order': False, 'shape': (${rows}, ${columns})}`;
  return Buffer.from(`${NPY_MAGIC}${String.fromCharCode(length, 0)}${fields.padEnd(length - 1)}\n`, "latin1");
}
