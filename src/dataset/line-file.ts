// Reads a holdout's samples in any order. Only the offsets of its lines are kept in memory.
import { createHash } from "node:crypto";
import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { NEWLINE } from "../core/bytes.js";
import { findNamed } from "../core/names.js";
import type { Manifest } from "./manifest.js";
import { damagedDataset, type LocatedPart } from "./open-dataset.js";
import type { LazySample, LineDecoder, LineFormat } from "./storage.js";
import { storages } from "./storages/registry.js";

/** Plain data, which threads share. */
export interface IndexedLines {
  readonly part: LocatedPart;
  /** Where each sample's line starts, and where the last one ends. */
  readonly offsets: Float64Array;
  readonly sha256: string;
}

function formatOf({ storage }: LocatedPart): LineFormat {
  return findNamed(storage.name, storages)?.lines as LineFormat;
}

function fileOf(part: LocatedPart): string {
  return join(part.languageFolder, part.holdout, formatOf(part).file);
}

/** Reads the whole file once, and refuses it if it is not what the manifest says. */
export async function indexLines(folder: string, manifest: Manifest, part: LocatedPart): Promise<IndexedLines> {
  const hash = createHash("sha256");
  const starts = formatOf(part).hasHeader ? [] : [0];
  let position = 0;
  for await (const bytes of createReadStream(fileOf(part), { highWaterMark: 1 << 20 }) as AsyncIterable<Buffer>) {
    hash.update(bytes);
    for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) starts.push(position + at + 1);
    position += bytes.length;
  }
  const name = relative(folder, fileOf(part)).split(sep).join("/");
  const sha256 = hash.digest("hex");
  if (sha256 !== manifest.checksums[name]?.sha256) throw damagedDataset(folder, `${name} has changed`);
  const offsets = new Float64Array(new SharedArrayBuffer(starts.length * Float64Array.BYTES_PER_ELEMENT));
  offsets.set(starts);
  return { part, offsets, sha256 };
}

export class LineFile {
  private constructor(
    private readonly descriptor: number,
    private readonly offsets: Float64Array,
    private readonly decode: LineDecoder,
  ) {}

  static async open({ part, offsets }: IndexedLines): Promise<LineFile> {
    const decode = await formatOf(part).decoder(part.languageFolder, part.storage);
    return new LineFile(openSync(fileOf(part), "r"), offsets, decode);
  }

  sample(line: number): LazySample {
    const bytes = Buffer.allocUnsafe(this.offsets[line + 1] - this.offsets[line] - 1);
    const length = readSync(this.descriptor, bytes, 0, bytes.length, this.offsets[line]);
    return this.decode(bytes.toString("utf8", 0, length));
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
