// Readers ask for a file by its plain name. Only the manifest says whether it is stored gzipped ("packed").
import { createReadStream } from "node:fs";
import { join, posix } from "node:path";
import { BlockError, PACKED_SUFFIX, splitBlocks, unpackBlock } from "./gzip/blocks.js";
import { damagedDataset, type Manifest } from "./manifest.js";

/** One language of one storage. Plain data. */
export interface LanguageFolder {
  readonly dataset: string;
  /** Relative to the dataset. */
  readonly name: string;
  /** The manifest's names of the files that are packed. */
  readonly packed: readonly string[];
}

export interface StoredFile {
  readonly dataset: string;
  /** As in the manifest. */
  readonly name: string;
  readonly path: string;
  readonly isPacked: boolean;
}

export function languageFolderOf(dataset: string, { checksums }: Manifest, name: string): LanguageFolder {
  return { dataset, name, packed: Object.keys(checksums).filter((file) => file.endsWith(PACKED_SUFFIX)) };
}

export function fileIn({ dataset, name: folder, packed }: LanguageFolder, ...names: string[]): StoredFile {
  const plainName = posix.join(folder, ...names);
  const isPacked = packed.includes(plainName + PACKED_SUFFIX);
  const name = isPacked ? plainName + PACKED_SUFFIX : plainName;
  return { dataset, name, path: join(dataset, name), isPacked };
}

/** Yields the file's bytes, with the text that they stand for. A packed file comes a block at a time. */
export async function* readPieces(file: StoredFile): AsyncGenerator<{ stored: Buffer; text: Buffer }> {
  const chunks = createReadStream(file.path, { highWaterMark: 1 << 20 }) as AsyncIterable<Buffer>;
  try {
    for await (const stored of file.isPacked ? splitBlocks(chunks) : chunks) {
      yield { stored, text: file.isPacked ? unpackBlock(stored) : stored };
    }
  } catch (error) {
    throw blameFile(file, error);
  }
}

/** Says which file a bad block is in. Other errors stay as they are. */
export function blameFile({ dataset, name }: StoredFile, error: unknown): unknown {
  return error instanceof BlockError ? damagedDataset(dataset, `${name} has changed`) : error;
}
