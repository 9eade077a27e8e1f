// Reads a holdout's samples in any order. Only the offsets of its lines and gzip blocks are kept in memory.
import { createHash } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";
import { NEWLINE } from "../core/bytes.js";
import { findNamed } from "../core/names.js";
import { BlockReader, type BlockIndex } from "./gzip/block-index.js";
import { damagedDataset, type Manifest } from "./manifest.js";
import type { LocatedPart } from "./open-dataset.js";
import type { DecodedSample, LineFormat } from "./storage.js";
import { storages } from "./storages/registry.js";
import { blameFile, fileIn, readPieces, type StoredFile } from "./stored-file.js";

/** Plain data, which threads share. */
export interface IndexedLines {
  readonly part: LocatedPart;
  /** Where each sample's line starts in the text, and where the last one ends. */
  readonly offsets: Float64Array;
  /** For a packed file. */
  readonly blocks?: BlockIndex;
  /** Of the text, so that a model knows its samples whether they are packed or not. */
  readonly sha256: string;
}

function formatOf({ storage }: LocatedPart): LineFormat {
  return findNamed(storage.name, storages)?.lines as LineFormat;
}

function fileOf(part: LocatedPart): StoredFile {
  return fileIn(part.languageFolder, part.holdout, formatOf(part).file);
}

/** Reads the whole file once, and refuses it if it is not what the manifest says. */
export async function indexLines(manifest: Manifest, part: LocatedPart): Promise<IndexedLines> {
  const file = fileOf(part);
  const [storedHash, textHash] = [createHash("sha256"), createHash("sha256")];
  const starts = formatOf(part).hasHeader ? [] : [0];
  const [fileOffsets, textOffsets] = [[0], [0]];
  let [fileOffset, position] = [0, 0];
  for await (const { stored, text } of readPieces(file)) {
    storedHash.update(stored);
    if (file.isPacked) textHash.update(text);
    for (let at = text.indexOf(NEWLINE); at >= 0; at = text.indexOf(NEWLINE, at + 1)) starts.push(position + at + 1);
    fileOffsets.push((fileOffset += stored.length));
    textOffsets.push((position += text.length));
  }
  const sha256 = storedHash.digest("hex");
  if (sha256 !== manifest.checksums[file.name]?.sha256) throw damagedDataset(file.dataset, `${file.name} has changed`);
  const offsets = shared(starts);
  if (!file.isPacked) return { part, offsets, sha256 };
  const blocks = { fileOffsets: shared(fileOffsets), textOffsets: shared(textOffsets) };
  return { part, offsets, blocks, sha256: textHash.digest("hex") };
}

function shared(numbers: readonly number[]): Float64Array {
  const array = new Float64Array(new SharedArrayBuffer(numbers.length * Float64Array.BYTES_PER_ELEMENT));
  array.set(numbers);
  return array;
}

export interface LineFile {
  sample(line: number): DecodedSample;
  close(): void;
}

export async function openLineFile({ part, offsets, blocks }: IndexedLines): Promise<LineFile> {
  const decode = await formatOf(part).decoder(part.languageFolder, part.storage);
  const file = fileOf(part);
  const descriptor = openSync(file.path, "r");
  const blockReader = blocks && new BlockReader(descriptor, blocks);

  function read(start: number, end: number): Buffer {
    if (!blockReader) {
      const bytes = Buffer.allocUnsafe(end - start);
      return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
    }
    try {
      return blockReader.read(start, end);
    } catch (error) {
      throw blameFile(file, error);
    }
  }

  return {
    sample: (line) => decode(read(offsets[line], offsets[line + 1] - 1).toString()),
    close: () => closeSync(descriptor),
  };
}
