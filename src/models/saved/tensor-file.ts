// Matrices in the safetensors format, so that Python reads them too: the length of a JSON header, the header, the data.
import { open, type FileHandle } from "node:fs/promises";
import { sha256Of } from "../../runtime/hash.js";
import { sharedFloats, type WeightValues } from "../nn/weight-specs.js";

const LENGTH_BYTES = 8;
// A single read or hash takes less than 2 GiB.
const PIECE_BYTES = 1 << 26;

export type Shapes = Readonly<Record<string, { readonly rows: number; readonly columns: number }>>;

export interface TensorFile<Notes> {
  readonly values: WeightValues;
  /** Any JSON. It lies in the header, so that one rename saves it with the numbers. */
  readonly notes: Notes;
}

interface TensorEntry {
  readonly dtype: "F32";
  readonly shape: readonly number[];
  readonly data_offsets: readonly number[];
}

interface Header {
  readonly entries: Record<string, TensorEntry>;
  readonly notes: string;
  readonly sha256: string;
}

function* piecesOf(values: Float32Array): Generator<Uint8Array> {
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  for (let from = 0; from < bytes.length; from += PIECE_BYTES) yield bytes.subarray(from, from + PIECE_BYTES);
}

/** The pieces of a file. */
export function encodeTensors(shapes: Shapes, values: WeightValues, notes: object): Uint8Array[] {
  const entries: Record<string, TensorEntry> = {};
  const pieces: Uint8Array[] = [];
  let offset = 0;
  for (const [name, { rows, columns }] of Object.entries(shapes)) {
    const numbers = values.get(name) as Float32Array;
    entries[name] = { dtype: "F32", shape: [rows, columns], data_offsets: [offset, (offset += numbers.byteLength)] };
    pieces.push(...piecesOf(numbers));
  }
  const text = JSON.stringify(notes);
  const sha256 = sha256Of([text, ...pieces]);
  const header = Buffer.from(JSON.stringify({ __metadata__: { notes: text, sha256 }, ...entries }));
  const padding = Buffer.alloc(-header.length & 7, " ");
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeBigUInt64LE(BigInt(header.length + padding.length));
  return [length, header, padding, ...pieces];
}

/** If the file is damaged or has other shapes, the error's message completes the sentence "The file ...". */
export async function readTensors<Notes>(file: string, shapes: Shapes): Promise<TensorFile<Notes>> {
  const handle = await open(file);
  try {
    const { entries, notes, sha256, dataStart } = await readHeader(handle);
    const values = new Map<string, Float32Array>();
    const pieces: Uint8Array[] = [];
    for (const [name, { rows, columns }] of Object.entries(shapes)) {
      const entry = entries[name];
      if (String(entry?.shape) !== String([rows, columns])) {
        throw new Error(`does not fit the model's config: it lacks "${name}" of ${rows} by ${columns}`);
      }
      const numbers = sharedFloats(rows * columns);
      let position = dataStart + entry.data_offsets[0];
      for (const piece of piecesOf(numbers)) {
        pieces.push(await fill(handle, piece, position));
        position += piece.length;
      }
      values.set(name, numbers);
    }
    if (sha256Of([notes, ...pieces]) !== sha256) throw new Error("has changed since it was saved");
    return { values, notes: JSON.parse(notes) as Notes };
  } finally {
    await handle.close();
  }
}

/** Of a file that Python wrote, and will read. It throws as `readTensors` does. */
export async function readNotes<Notes>(file: string): Promise<Notes> {
  const handle = await open(file);
  try {
    const { entries, notes, dataStart } = await readHeader(handle);
    const ends = Object.values<Partial<TensorEntry>>(entries).map((entry) => entry.data_offsets?.[1] ?? 0);
    if (dataStart + Math.max(...ends) > (await handle.stat()).size) throw new Error("is cut short");
    if (!notes.startsWith("{")) throw new Error("was not saved by treemill");
    return JSON.parse(notes) as Notes;
  } finally {
    await handle.close();
  }
}

async function readHeader(handle: FileHandle): Promise<Header & { dataStart: number }> {
  const headerLength = Number((await fill(handle, Buffer.alloc(LENGTH_BYTES), 0)).readBigUInt64LE());
  const dataStart = LENGTH_BYTES + headerLength;
  if (dataStart > (await handle.stat()).size) throw new Error("is cut short, or is not a safetensors file");
  return { ...parseHeader(await fill(handle, Buffer.alloc(headerLength), LENGTH_BYTES)), dataStart };
}

function parseHeader(bytes: Buffer): Header {
  try {
    const entries = JSON.parse(bytes.toString()) as Record<string, TensorEntry>;
    const { notes, sha256 } = entries.__metadata__ as unknown as Record<string, string>;
    return { entries, notes: String(notes), sha256 };
  } catch (cause) {
    throw new Error("has a header that cannot be read", { cause });
  }
}

async function fill<Bytes extends Uint8Array>(handle: FileHandle, bytes: Bytes, position: number): Promise<Bytes> {
  const { bytesRead } = await handle.read(bytes, 0, bytes.length, position);
  if (bytesRead < bytes.length) throw new Error("is cut short");
  return bytes;
}
