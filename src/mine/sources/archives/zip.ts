import { buffer } from "node:stream/consumers";
import crc32 from "crc-32";
import { openPromise, type Entry as ZipEntry, type ZipFile } from "yauzl";
import type { ArchiveReader, Entry } from "./archive.js";

// Reading an entry is a few round trips to the thread pool, which overlap this way.
const READ_AHEAD = 16;

const UNIX_TYPE = 0o170000;
const UNIX_LINK = 0o120000;

export const zip: ArchiveReader = {
  async list(file) {
    const entries: Entry[] = [];
    let index = 0;
    for await (const { fileName, uncompressedSize, externalFileAttributes } of (await openPromise(file)).eachEntry()) {
      const isLink = ((externalFileAttributes >>> 16) & UNIX_TYPE) === UNIX_LINK;
      if (!fileName.endsWith("/") && !isLink) entries.push({ index, name: fileName, size: uncompressedSize });
      index++;
    }
    return entries;
  },

  async *read(file, wanted) {
    const archive = await openPromise(file, { autoClose: false });
    const reading: Promise<Uint8Array | Error>[] = [];
    try {
      const all: ZipEntry[] = [];
      for await (const entry of archive.eachEntry()) all.push(entry);
      let started = 0;
      for (const entry of wanted) {
        while (started < wanted.length && reading.length < READ_AHEAD) {
          reading.push(inflate(archive, all[wanted[started++].index]).catch((error: unknown) => error as Error));
        }
        yield [entry, await (reading.shift() as Promise<Uint8Array | Error>)];
      }
    } finally {
      await Promise.all(reading);
      archive.close();
    }
  },
};

/** yauzl stops at the size that the archive states, so an entry that lies about it is never inflated whole. */
async function inflate(archive: ZipFile, entry: ZipEntry): Promise<Uint8Array> {
  if (entry.isEncrypted()) throw new Error("it is encrypted");
  const bytes = await buffer(await archive.openReadStreamPromise(entry));
  if (crc32.buf(bytes) >>> 0 !== entry.crc32) throw new Error("its checksum is wrong");
  return bytes;
}
