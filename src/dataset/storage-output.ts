import { posix } from "node:path";
import type { Journal } from "./journal.js";
import type { StagedFiles } from "./staged-files.js";
import type { WorkFile } from "./work-file.js";

/** Where a storage writes. Paths are relative to its language's folder, with `/` between folders. */
export interface StorageOutput {
  /** Makes the file at the first call. */
  append(path: string, data: Uint8Array | string): void;
  /** The same, and faster for a megabyte or so. Wait for it before the bytes change, or the file gets more. */
  appendChunk(path: string, bytes: Uint8Array): Promise<void>;
  /** Writes one whole file of a series, whose numbers must follow one another. `#` in `pattern` is the number. */
  writeNumbered(pattern: string, number: number, data: Uint8Array | string): void;
  /** A path for a working file, which is removed at the end. It does not outlast a stop. */
  scratchPath(): string;
  /** A working file that is part of each checkpoint. A resumed run gets the same one by the same name. */
  workFile<Value>(name: string): WorkFile<Value>;
  /** For a long `finish` to call often, wherever `save` would tell how far it has come. The run may stop in it. */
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
