import { closeSync, mkdirSync, openSync, readFileSync, readSync, renameSync, writeFileSync } from "node:fs";
import { mkdir, open, rename, rm, writeFile, type FileHandle } from "node:fs/promises";
import { dirname } from "node:path";
import { systemMessageOf, TreemillError } from "../../core/errors.js";

const HEAD_BYTES = 4 << 20;

/** The pieces of a file, or a function that writes them. */
export type FileContent =
  string | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array> | ((handle: FileHandle) => Promise<void>);

/** Returns once the content is on disk. If it fails, what was written stays. */
export async function writeContent(file: string, content: FileContent): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  const handle = await open(file, "w");
  try {
    await (typeof content === "function" ? content(handle) : writeFile(handle, content));
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/**
 * Replaces a file so that a kill leaves the old one or the whole new one. It checks nothing, so it is only for
 * treemill's own working files, inside an `Output`.
 */
export async function writeWhole(file: string, content: FileContent, draft = `${file}.part`): Promise<void> {
  try {
    await writeContent(draft, content);
    await mkdir(dirname(file), { recursive: true });
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw asWriteError(file, error);
  }
}

/** Words a failed write for the user. Other errors, such as those of the code that makes the content, pass through. */
export function asWriteError(file: string, cause: unknown): unknown {
  if (!(cause as NodeJS.ErrnoException | undefined)?.syscall) return cause;
  return new TreemillError(`${file} cannot be written: ${systemMessageOf(cause)}.`, { cause });
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** As `writeWhole`, for a small record that need not outlast a power cut. */
export function writeJson(file: string, value: unknown): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.part`, jsonText(value));
  renameSync(`${file}.part`, file);
}

/** Undefined for a file that is missing or damaged. */
export function readJson<Value>(file: string): Value | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8")) as Value;
  } catch {
    return undefined;
  }
}

/** The start of a file, by which to recognize it. */
export function readHead(file: string): Buffer {
  const head = Buffer.allocUnsafe(HEAD_BYTES);
  const descriptor = openSync(file, "r");
  try {
    return head.subarray(0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Whether the first line of a JSONL file is spelled as treemill writes it, with all of `keys` and none beyond
 * `optionalKeys`. So a file to which the user has added a field is no longer treemill's.
 */
export function startsWithRecord(file: string, keys: readonly string[], optionalKeys: readonly string[] = []): boolean {
  const [line] = readHead(file).toString().split("\n", 1);
  try {
    const record = JSON.parse(line) as object;
    const isKnown = (key: string): boolean => keys.includes(key) || optionalKeys.includes(key);
    return JSON.stringify(record) === line && keys.every((key) => key in record) && Object.keys(record).every(isKnown);
  } catch {
    return false;
  }
}
