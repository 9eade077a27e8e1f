import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { extract, type Extract } from "tar-stream";
import type { ArchiveEntry, EntryContents } from "./archive.js";

type TarEntry = Extract extends AsyncIterable<infer Item> ? Item : never;

const CHUNK_BYTES = 256 * 1024;

/** A tar has no index, so each pass goes through all of it. An entry that is not wanted is read and discarded. */
async function* entriesOf(file: string): AsyncGenerator<[number, TarEntry]> {
  // A v7 tar has no magic number. Its headers still have checksums. The library's types lack this option.
  const entries = extract({ allowUnknownFormat: true } as Parameters<typeof extract>[0]);
  const input = createReadStream(file, { highWaterMark: CHUNK_BYTES });
  const streams = /\.tar$/i.test(file) ? [input] : [input, createGunzip({ chunkSize: CHUNK_BYTES })];
  // An error reaches the loop through `entries`, which the pipeline destroys with it.
  pipeline([...streams, entries], () => undefined);
  let index = 0;
  for await (const entry of entries) {
    yield [index++, entry];
    entry.resume();
  }
}

export async function list(file: string): Promise<ArchiveEntry[]> {
  const entries: ArchiveEntry[] = [];
  for await (const [index, { header }] of entriesOf(file)) {
    const isHardLink = header.type === "link";
    if (header.type === "file" || isHardLink) entries.push({ index, name: header.name, size: header.size, isHardLink });
  }
  return entries;
}

export async function* read(file: string, wanted: readonly ArchiveEntry[]): EntryContents {
  const left = new Map(wanted.map((entry) => [entry.index, entry]));
  for await (const [index, content] of entriesOf(file)) {
    const entry = left.get(index);
    if (!entry) continue;
    const chunks: Buffer[] = [];
    for await (const chunk of content) chunks.push(chunk as Buffer);
    yield [entry, Buffer.concat(chunks)];
    left.delete(index);
    if (left.size === 0) return;
  }
}
