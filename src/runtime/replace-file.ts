import { mkdir, open, rename, rm, stat, writeFile, type FileHandle } from "node:fs/promises";
import { dirname } from "node:path";
import { systemMessageOf, TreemillError, UsageError } from "../core/errors.js";

export const PART_SUFFIX = ".part";

export type Content = string | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

function unwritable(file: string, cause: unknown): unknown {
  if (!(cause as NodeJS.ErrnoException | undefined)?.syscall) return cause;
  return new TreemillError(`${file} cannot be written: ${systemMessageOf(cause)}.`, { cause });
}

/** Makes the file's folder, and refuses a name that a rename must not take over, such as a device's. */
export async function checkWritable(file: string): Promise<void> {
  const stats = await stat(file).catch(() => undefined);
  if (stats && !stats.isFile()) throw new UsageError(`The output, ${file}, is not a plain file. Name one.`);
  await mkdir(dirname(file), { recursive: true }).catch((cause: unknown) => {
    throw unwritable(file, cause);
  });
}

/** Whenever it is killed, the file is the old one or the whole new one. */
export async function replaceFile(
  file: string,
  content: Content | ((handle: FileHandle) => Promise<void>),
): Promise<void> {
  await checkWritable(file);
  const part = file + PART_SUFFIX;
  try {
    const handle = await open(part, "w");
    try {
      await (typeof content === "function" ? content(handle) : writeFile(handle, content));
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(part, file);
  } catch (cause) {
    await rm(part, { force: true }).catch(() => undefined);
    throw unwritable(file, cause);
  }
}
