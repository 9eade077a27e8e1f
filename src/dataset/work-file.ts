import { DamagedSpool, SpoolReader, SpoolWriter } from "./spool.js";

/** A list of plain values on disk. */
export interface WorkFile<Value> {
  append(value: Value): void;
  /** The values from index `from` on. During `restore`, they end where that checkpoint was taken. */
  read(from?: number): Generator<Value, void>;
}

/** A work file that can be resumed at an earlier length. */
export class SpooledList<Value> implements WorkFile<Value> {
  private readonly writer: SpoolWriter<Value>;
  /** Where each value starts, and where the last one ends. */
  private readonly bounds = [0];

  constructor(path: string) {
    this.writer = new SpoolWriter(path);
  }

  get count(): number {
    return this.bounds.length - 1;
  }

  get bytes(): number {
    return this.bounds[this.count];
  }

  append(value: Value): void {
    this.writer.write(value);
    this.bounds.push(this.writer.length);
  }

  *read(from = 0): Generator<Value, void> {
    if (from >= this.count) return;
    const reader = new SpoolReader<Value>(this.writer.path, this.bounds[from], this.bytes);
    try {
      while (!reader.isAtEnd) yield reader.read();
    } finally {
      reader.close();
    }
  }

  /** If the file is intact up to `bytes`, returns a function that adds those values to this list. */
  verify(bytes: number): (() => void) | undefined {
    const reader = new SpoolReader(this.writer.path, this.bytes, bytes);
    const ends: number[] = [];
    try {
      while (!reader.isAtEnd) {
        reader.check();
        ends.push(reader.position);
      }
    } catch (error) {
      if (error instanceof DamagedSpool) return undefined;
      throw error;
    } finally {
      reader.close();
    }
    return () => {
      for (const end of ends) this.bounds.push(end);
      this.writer.length = bytes;
    };
  }

  close(): void {
    this.writer.close();
  }
}
