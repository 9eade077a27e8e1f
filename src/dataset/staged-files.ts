import { createHash, type Hash } from "node:crypto";
import { closeSync, existsSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Output } from "../runtime/output/output.js";
import { GrowingFile } from "./growing-file.js";
import { BLOCK_TEXT_BYTES, END_BLOCK } from "./gzip/blocks.js";
import { isPacked, Packer } from "./gzip/packer.js";
import type { Checksum } from "./manifest.js";

// Whole blocks, so that slicing does not change the file.
const SLICE_BYTES = 64 * BLOCK_TEXT_BYTES;

/** Each file's length and checksum at a checkpoint. Plain data. */
export interface FileMarks {
  readonly files: readonly (Checksum & { readonly path: string; readonly isPacked: boolean })[];
  readonly series: readonly (Checksum & NumberRange & { readonly pattern: string })[];
}

interface NumberRange {
  readonly first: number;
  readonly last: number;
}

interface StagedFile {
  readonly file: GrowingFile;
  readonly isPacked: boolean;
  readonly sum: RunningSum;
}

/** The files of a dataset that is not finished, and their checksums. */
export class StagedFiles {
  /** By the name on disk. */
  private readonly files = new Map<string, StagedFile>();
  private readonly series = new Map<string, NumberRange & { readonly sum: RunningSum }>();
  private readonly packer: Packer | undefined;
  private isClosed = false;

  constructor(
    private readonly output: Output,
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
    // The packer copies what it is given, so it gets a large chunk in slices.
    for (; this.packer && isPacked(path) && bytes.length > SLICE_BYTES; bytes = bytes.subarray(SLICE_BYTES)) {
      this.append(path, bytes.subarray(0, SLICE_BYTES));
      await this.packer.throttle();
    }
    const appended = this.files.get(path);
    if (!appended || this.isClosed) return this.append(path, bytes);
    const writing = appended.file.appendAsync(bytes);
    appended.sum.add(bytes);
    await writing;
  }

  writeNumbered(pattern: string, number: number, data: Uint8Array | string): void {
    const { first, sum } = this.series.get(pattern) ?? { first: number, sum: new RunningSum() };
    this.series.set(pattern, { first, last: number, sum });
    const staged = this.output.stagingPath(numbered(pattern, String(number)));
    mkdirSync(dirname(staged), { recursive: true });
    writeFileSync(staged, data);
    sum.add(data);
  }

  /** Back pressure: waits while much is still to be compressed. */
  async throttle(): Promise<void> {
    await this.packer?.throttle();
  }

  async save(): Promise<FileMarks> {
    await this.packer?.drain();
    return {
      files: Array.from(this.files, ([path, { sum, isPacked }]) => ({ path, isPacked, ...sum.checksum() })),
      series: Array.from(this.series, ([pattern, { sum, ...numbers }]) => ({ pattern, ...numbers, ...sum.checksum() })),
    };
  }

  /** Checks the files on disk against a checkpoint. If they match, returns a function that moves this run up to it. */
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
        sum.addFromFile(this.output.stagingPath(numbered(pattern, String(number))));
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
      // Even an empty write truncates what a stopped run left past the checkpoint.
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

  private begin(path: string, isPacked: boolean): StagedFile {
    return { file: new GrowingFile(this.output.stagingPath(path)), isPacked, sum: new RunningSum() };
  }

  private write({ file, sum }: StagedFile, bytes: Uint8Array): void {
    // The packer may hand over a block after a run has failed, when the folder is no longer its own.
    if (this.isClosed) return;
    file.append(bytes);
    sum.add(bytes);
  }
}

function numbered(pattern: string, number: string): string {
  return pattern.replace(/#(?=[^#]*$)/, number);
}

let readBack: Buffer | undefined;

/** The checksum of what has been written so far. */
class RunningSum {
  constructor(
    private readonly hash: Hash = createHash("sha256"),
    public bytes = 0,
  ) {}

  add(data: Uint8Array | string): void {
    this.hash.update(data);
    this.bytes += Buffer.byteLength(data);
  }

  /** Adds a range of a file, or as much of it as exists. */
  addFromFile(file: string, from = 0, to = Infinity): void {
    if (from >= to || !existsSync(file)) return;
    const buffer = (readBack ??= Buffer.allocUnsafeSlow(1 << 20));
    const descriptor = openSync(file, "r");
    try {
      for (let count = 1; count > 0; from += count) {
        count = readSync(descriptor, buffer, 0, Math.min(buffer.length, to - from), from);
        this.add(buffer.subarray(0, count));
      }
    } finally {
      closeSync(descriptor);
    }
  }

  copy(): RunningSum {
    return new RunningSum(this.hash.copy(), this.bytes);
  }

  checksum(): Checksum {
    return { bytes: this.bytes, sha256: this.hash.copy().digest("hex") };
  }
}
