/** A list of plain values on disk. */
export interface WorkFile<Value> {
  append(value: Value): void;
  /** The values from index `from` on. During `restore`, they end where that checkpoint was taken. */
  read(from?: number): Generator<Value, void>;
}

/** Where a storage writes. Paths are relative to its language's folder, with `/` between folders. */
export interface StorageOutput {
  /** Makes the file at the first call. */
  append(path: string, data: Uint8Array | string): void;
  /** As `append`, but faster for a megabyte or so. Await it before changing the bytes or appending again. */
  appendChunk(path: string, bytes: Uint8Array): Promise<void>;
  /** Writes one whole file of a series, whose numbers must follow one another. `#` in `pattern` is the number. */
  writeNumbered(pattern: string, number: number, data: Uint8Array | string): void;
  /** A path for a working file, which is removed at the end. It does not outlast a stop. */
  scratchPath(): string;
  /** A working file that is part of each checkpoint. A resumed run gets the same one by the same name. */
  workFile<Value>(name: string): WorkFile<Value>;
  /** A long `finish` should call this often, wherever `save` can record its progress. It throws if the run is stopped. */
  checkpoint(): Promise<void>;
}
