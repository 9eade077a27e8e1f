import { rename, rm, writeFile } from "node:fs/promises";
import { systemMessageOf, TreemillError } from "../core/errors.js";

export const PART_SUFFIX = ".part";

export type Content = string | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Whenever it is killed, the file is the old one or the whole new one. */
export async function replaceFile(file: string, content: Content): Promise<void> {
  const part = file + PART_SUFFIX;
  try {
    await writeFile(part, content, { flush: true });
    await rename(part, file);
  } catch (cause) {
    await rm(part, { force: true }).catch(() => undefined);
    if (!(cause as NodeJS.ErrnoException).syscall) throw cause;
    throw new TreemillError(`${file} cannot be written: ${systemMessageOf(cause)}.`, { cause });
  }
}
