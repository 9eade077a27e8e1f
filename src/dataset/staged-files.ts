import { createHash, type Hash } from "node:crypto";
import { appendFileSync, closeSync, mkdirSync, openSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { TreemillError } from "../core/errors.js";
import type { Checksum } from "./manifest.js";
import { readSpool, SpoolWriter } from "./spool.js";

/** Where a storage writes. Paths are relative to its language's folder, with `/` between folders. */
export interface StorageOutput {
  /** Makes the file at the first call. */
  append(path: string, data: Uint8Array | string): void;
  /** Writes one whole file of a series, whose numbers must follow one another. `#` in `pattern` is the number. */
  writeNumbered(pattern: string, number: number, data: Uint8Array | string): void;
  /** A path for a working file, which is removed at the end. It does not outlast a stop. */
  scratchPath(): string;
  /** A working file that is part of each checkpoint. A resumed run gets the same one by the same name. */
  workFile<Value>(name: string): WorkFile<Value>;
  /** For a long `finish` to call often, wherever `save` would tell how far it has come. The run may stop in it. */
  checkpoint(): Promise<void>;
}

/** A list of plain values on disk. */
export interface WorkFile<Value> {
  append(value: Value): void;
  /** Those from number `from` on, counting from 0. In `restore`, they end where that checkpoint was taken. */
  read(from?: number): Generator<Value, void>;
}

interface Sum {
  readonly hash: Hash;
  bytes: number;
}

/** The files of a run that has not finished, and their checksums. */
export class StagedFiles {
  private readonly files = new Map<string, Sum & { readonly descriptor: number }>();
  private readonly series = new Map<string, Sum & { readonly first: number; last: number }>();
  private scratchCount = 0;

  constructor(
    private readonly staging: string,
    private readonly destination: string,
    /** The files of the dataset that this one replaces. */
    private readonly replaced: ReadonlySet<string>,
  ) {}

  under(folder: string): StorageOutput {
    return {
      append: (path, data) => this.append(posix.join(folder, path), data),
      writeNumbered: (pattern, number, data) => this.writeNumbered(posix.join(folder, pattern), number, data),
      scratchPath: () => join(this.staging, `scratch-${this.scratchCount++}`),
      workFile: <Value>(name: string): WorkFile<Value> => {
        const file = join(this.staging, "work", folder, name);
        const writer = new SpoolWriter<Value>(file);
        return { append: (value) => writer.write(value), read: (from = 0) => readSpool(file, (at) => at >= from) };
      },
      checkpoint: () => Promise.resolve(),
    };
  }

  append(path: string, data: Uint8Array | string): void {
    let file = this.files.get(path);
    if (!file) {
      file = { descriptor: openSync(this.claim(path), "w"), hash: createHash("sha256"), bytes: 0 };
      this.files.set(path, file);
    }
    const bytes = typeof data === "string" ? Buffer.from(data) : data;
    appendFileSync(file.descriptor, bytes);
    addTo(file, bytes);
  }

  /** Closes the files. A second call finds none. */
  close(): Record<string, Checksum> {
    const sums: [string, Sum][] = [...this.files];
    for (const [pattern, sum] of this.series) sums.push([numbered(pattern, `{${sum.first}..${sum.last}}`), sum]);
    for (const { descriptor } of this.files.values()) closeSync(descriptor);
    this.files.clear();
    this.series.clear();
    sums.sort(([one], [other]) => (one < other ? -1 : 1));
    return Object.fromEntries(sums.map(([path, { bytes, hash }]) => [path, { bytes, sha256: hash.digest("hex") }]));
  }

  private writeNumbered(pattern: string, number: number, data: Uint8Array | string): void {
    const series = this.series.get(pattern) ?? { first: number, last: number, hash: createHash("sha256"), bytes: 0 };
    this.series.set(pattern, series);
    series.last = number;
    writeFileSync(this.claim(numbered(pattern, String(number))), data);
    addTo(series, data);
  }

  /** The staging path for a new file, whose final place must be free. */
  private claim(path: string): string {
    const names = path.split("/");
    for (let length = 1; length <= names.length; length++) {
      const final = join(this.destination, ...names.slice(0, length));
      const stats = statSync(final, { throwIfNoEntry: false });
      if (!stats) break;
      if (length < names.length ? stats.isDirectory() : this.replaced.has(path)) continue;
      throw new TreemillError(
        `${final} is in the way, and treemill did not write it. Move it, or choose another output folder.`,
      );
    }
    const staged = join(this.staging, path);
    mkdirSync(dirname(staged), { recursive: true });
    return staged;
  }
}

function numbered(pattern: string, number: string): string {
  return pattern.replace(/#(?=[^#]*$)/, number);
}

function addTo(sum: Sum, data: Uint8Array | string): void {
  sum.hash.update(data);
  sum.bytes += Buffer.byteLength(data);
}
