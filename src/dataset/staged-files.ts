import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { TreemillError } from "../core/errors.js";
import { GrowingFile } from "./growing-file.js";
import { END_BLOCK, isPacked, Packer } from "./gzip/packer.js";
import type { Checksum } from "./manifest.js";
import { RunningSum } from "./running-sum.js";

/** How far each file had come. Plain data. */
export interface FileMarks {
  readonly files: readonly (Checksum & { readonly path: string; readonly isPacked: boolean })[];
  readonly series: readonly (Checksum & Numbers & { readonly pattern: string })[];
}

interface Numbers {
  readonly first: number;
  readonly last: number;
}

interface Appended {
  readonly file: GrowingFile;
  readonly isPacked: boolean;
  readonly sum: RunningSum;
}

export interface Destination {
  readonly folder: string;
  /** The files of the dataset that this one replaces. */
  readonly replaced: ReadonlySet<string>;
}

/** The files of a dataset that is not finished, and their checksums. */
export class StagedFiles {
  /** By the name on disk. */
  private readonly files = new Map<string, Appended>();
  private readonly series = new Map<string, Numbers & { readonly sum: RunningSum }>();
  private readonly packer: Packer | undefined;
  private isClosed = false;

  constructor(
    private readonly staging: string,
    private readonly destination: Destination,
    gzip: boolean,
  ) {
    this.packer = gzip ? new Packer() : undefined;
  }

  append(path: string, data: Uint8Array | string): void {
    const bytes = typeof data === "string" ? Buffer.from(data) : data;
    const packer = isPacked(path) ? this.packer : undefined;
    const name = packer ? `${path}.gz` : path;
    const appended = this.files.get(name) ?? this.begin(name, packer !== undefined);
    this.files.set(name, appended);
    if (packer) packer.add(bytes, (packed) => this.write(appended, packed));
    else this.write(appended, bytes);
  }

  /** Writes on another thread while this one hashes. */
  async appendChunk(path: string, bytes: Uint8Array): Promise<void> {
    const appended = this.files.get(path);
    if (!appended || this.isClosed) return this.append(path, bytes);
    const writing = appended.file.appendAside(bytes);
    appended.sum.add(bytes);
    await writing;
  }

  writeNumbered(pattern: string, number: number, data: Uint8Array | string): void {
    const { first, sum } = this.series.get(pattern) ?? { first: number, sum: new RunningSum() };
    this.series.set(pattern, { first, last: number, sum });
    const staged = this.claim(numbered(pattern, String(number)));
    mkdirSync(dirname(staged), { recursive: true });
    writeFileSync(staged, data);
    sum.add(data);
  }

  /** Waits while much is still to be compressed. */
  async ease(): Promise<void> {
    await this.packer?.ease();
  }

  async save(): Promise<FileMarks> {
    await this.packer?.drain();
    return {
      files: Array.from(this.files, ([path, { sum, isPacked }]) => ({ path, isPacked, ...sum.checksum() })),
      series: Array.from(this.series, ([pattern, { sum, ...numbers }]) => ({ pattern, ...numbers, ...sum.checksum() })),
    };
  }

  /** Reads what the files gained up to `marks`. If it is what was written, returns a function that takes it in. */
  verify(marks: FileMarks): (() => void) | undefined {
    const files = marks.files.map(({ path, isPacked, bytes }) => {
      const earlier = this.files.get(path) ?? this.begin(path, isPacked);
      const sum = earlier.sum.copy();
      sum.addFromFile(earlier.file.path, sum.bytes, bytes);
      return { ...earlier, sum };
    });
    const series = marks.series.map(({ pattern, first, last }) => {
      const earlier = this.series.get(pattern);
      const sum = earlier?.sum.copy() ?? new RunningSum();
      for (let number = earlier ? earlier.last + 1 : first; number <= last; number++) {
        sum.addFromFile(this.claim(numbered(pattern, String(number))));
      }
      return { first, last, sum };
    });
    const expected = [...marks.files, ...marks.series];
    if ([...files, ...series].some(({ sum }, at) => sum.checksum().sha256 !== expected[at].sha256)) return undefined;
    return () => {
      for (const { file, sum } of files) file.length = sum.bytes;
      files.forEach((file, at) => this.files.set(marks.files[at].path, file));
      series.forEach((own, at) => this.series.set(marks.series[at].pattern, own));
    };
  }

  async finish(): Promise<Record<string, Checksum>> {
    await this.packer?.drain();
    const sums: [string, RunningSum][] = [];
    for (const [path, appended] of this.files) {
      // Even an empty write cuts back a file that a resumed run has not touched.
      this.write(appended, appended.isPacked ? END_BLOCK : new Uint8Array());
      sums.push([path, appended.sum]);
    }
    for (const [pattern, { first, last, sum }] of this.series)
      sums.push([numbered(pattern, `{${first}..${last}}`), sum]);
    this.close();
    sums.sort(([one], [other]) => (one < other ? -1 : 1));
    return Object.fromEntries(sums.map(([path, sum]) => [path, sum.checksum()]));
  }

  close(): void {
    this.isClosed = true;
    for (const { file } of this.files.values()) file.close();
  }

  private begin(path: string, isPacked: boolean): Appended {
    return { file: new GrowingFile(this.claim(path)), isPacked, sum: new RunningSum() };
  }

  private write({ file, sum }: Appended, bytes: Uint8Array): void {
    // The packer may hand over a block after a run has failed, when the folder is no longer its own.
    if (this.isClosed) return;
    file.append(bytes);
    sum.add(bytes);
  }

  /** The staging path for a new file, whose final place must be free. */
  private claim(path: string): string {
    const names = path.split("/");
    for (let length = 1; length <= names.length; length++) {
      const final = join(this.destination.folder, ...names.slice(0, length));
      const stats = statSync(final, { throwIfNoEntry: false });
      if (!stats) break;
      if (length < names.length ? stats.isDirectory() : this.destination.replaced.has(path)) continue;
      throw new TreemillError(
        `${final} is in the way, and treemill did not write it. Move it, or choose another output folder.`,
      );
    }
    return join(this.staging, path);
  }
}

function numbered(pattern: string, number: string): string {
  return pattern.replace(/#(?=[^#]*$)/, number);
}
