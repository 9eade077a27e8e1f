import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { inflateRawSync } from "node:zlib";
import {
  fromRandomAccessReaderPromise,
  getFileNameLowLevel,
  RandomAccessReader,
  type Entry,
  type ZipFile,
} from "yauzl";
import type { ArchiveEntry, EntryContents } from "./archive.js";
import crc32 from "crc-32";

const STORED = 0;
const DEFLATED = 8;

const UNIX_TYPE = 0o170000;
const UNIX_LINK = 0o120000;

/** yauzl reads a few bytes at a time. Through the thread pool, that costs half as much as parsing the entries. */
class DirectReader extends RandomAccessReader {
  constructor(private readonly descriptor: number) {
    super();
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, count?: number) => void,
  ): void {
    Promise.resolve()
      .then(() => readSync(this.descriptor, buffer, offset, length, position))
      .then((count) => done(null, count), done);
  }
}

async function readDirectory(descriptor: number): Promise<[ZipFile, Entry[]]> {
  const reader = new DirectReader(descriptor);
  // With `decodeStrings`, yauzl rejects the whole archive for one name such as `/a`. That is harmless here: nothing is unpacked.
  const archive = await fromRandomAccessReaderPromise(reader, fstatSync(descriptor).size, {
    autoClose: false,
    decodeStrings: false,
  });
  const entries: Entry[] = [];
  for await (const entry of archive.eachEntry()) entries.push(entry);
  return [archive, entries];
}

export async function list(file: string): Promise<ArchiveEntry[]> {
  const descriptor = openSync(file, "r");
  const [, entries] = await readDirectory(descriptor).finally(() => closeSync(descriptor));
  return entries.flatMap((entry, index): ArchiveEntry[] => {
    const { generalPurposeBitFlag, fileNameRaw, extraFields, uncompressedSize, externalFileAttributes } = entry;
    const fileName = getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
    const isLink = ((externalFileAttributes >>> 16) & UNIX_TYPE) === UNIX_LINK;
    return fileName.endsWith("/") || isLink ? [] : [{ index, name: fileName, size: uncompressedSize }];
  });
}

export async function* read(file: string, wanted: readonly ArchiveEntry[]): EntryContents {
  const descriptor = openSync(file, "r");
  try {
    const [archive, entries] = await readDirectory(descriptor);
    for (const entry of wanted) {
      const content = inflate(archive, descriptor, entries[entry.index]);
      yield [entry, await content.catch((error: unknown) => error as Error)];
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Inflating stops at the size that the archive states, so an entry that understates its size cannot fill the memory. */
async function inflate(archive: ZipFile, descriptor: number, entry: Entry): Promise<Uint8Array> {
  const { compressionMethod, compressedSize, uncompressedSize } = entry;
  if (entry.isEncrypted()) throw new Error("it is encrypted");
  if (![STORED, DEFLATED].includes(compressionMethod))
    throw new Error(`it is packed by method ${compressionMethod}, not by deflate`);
  const { fileDataStart } = await archive.readLocalFileHeaderPromise(entry, { minimal: true });
  const packed = Buffer.alloc(Math.min(compressedSize, 2 * uncompressedSize + 1024));
  readSync(descriptor, packed, { position: fileDataStart });
  const bytes =
    compressionMethod === STORED ? packed : inflateRawSync(packed, { maxOutputLength: uncompressedSize + 1 });
  if (crc32.buf(bytes) >>> 0 !== entry.crc32) throw new Error("its checksum is wrong");
  return bytes;
}
