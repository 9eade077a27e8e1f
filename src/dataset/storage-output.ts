import { posix } from "node:path";
import type { Journal } from "./journal.js";
import type { StagedFiles } from "./staged-files.js";
import type { WorkFile } from "./work-file.js";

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

export function outputUnder(folder: string, files: StagedFiles, journal: Journal): StorageOutput {
  return {
    append: (path, data) => files.append(posix.join(folder, path), data),
    appendChunk: (path, bytes) => files.appendChunk(posix.join(folder, path), bytes),
    writeNumbered: (pattern, number, data) => files.writeNumbered(posix.join(folder, pattern), number, data),
    scratchPath: () => journal.scratchPath(),
    workFile: (name) => journal.workFile(posix.join("storages", folder, name)),
    checkpoint: () => journal.checkpoint(),
  };
}
