import { replaceFile } from "../runtime/replace-file.js";
import type { Embedded } from "./embed.js";

// Version 1.0 of NumPy's format pads its header to a multiple of 64 bytes. This leaves room for any shape.
const NPY_HEADER_BYTES = 128;
const NPY_MAGIC = "\x93NUMPY\x01\x00";

/** With the nine digits that give each 32-bit float back. */
export function plainVector({ vector, ...rest }: Embedded): object {
  return { ...rest, vector: Array.from(vector, (value) => Number(value.toPrecision(9))) };
}

/** Writes a matrix if the name ends in `.npy`, with the ids of its rows beside it, and else JSONL. Returns the files. */
export async function writeVectors(file: string, vectors: AsyncIterable<Embedded>): Promise<string[]> {
  if (/\.npy$/i.test(file)) return writeMatrix(file, vectors);
  async function* lines(): AsyncGenerator<string> {
    for await (const embedded of vectors) yield `${JSON.stringify(plainVector(embedded))}\n`;
  }
  await replaceFile(file, lines());
  return [file];
}

async function writeMatrix(file: string, vectors: AsyncIterable<Embedded>): Promise<string[]> {
  const idsFile = file.replace(/\.npy$/i, ".ids.txt");
  await replaceFile(file, async (handle) => {
    const ids: string[] = [];
    let columns = 0;
    await handle.appendFile(npyHeader(0, 0));
    for await (const { id, vector } of vectors) {
      ids.push(`${id.replace(/\p{Cc}/gu, encodeURIComponent)}\n`);
      columns = vector.length;
      await handle.appendFile(new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength));
    }
    await handle.write(npyHeader(ids.length, columns), 0, NPY_HEADER_BYTES, 0);
    await replaceFile(idsFile, ids.join(""));
  });
  return [file, idsFile];
}

function npyHeader(rows: number, columns: number): Buffer {
  const length = NPY_HEADER_BYTES - NPY_MAGIC.length - 2;
  const fields = `{'descr': '<f4', 'fortran_order': False, 'shape': (${rows}, ${columns}), }`;
  return Buffer.from(`${NPY_MAGIC}${String.fromCharCode(length, 0)}${fields.padEnd(length - 1)}\n`, "latin1");
}
