import { readFileSync, statSync } from "node:fs";
import { grouped } from "../../core/counting.js";
import { SkipError, systemMessageOf } from "../../core/errors.js";

export const REPLACEMENT_CHARACTER = "\ufffd";

export interface SourceText {
  /** Without a byte order mark, and with `\n` for every line end. */
  readonly text: string;
  /** Some bytes were not valid in the encoding, and show as replacement characters. */
  readonly hasBadBytes: boolean;
}

/** The size of a file. Throws a SkipError for one that must not be read. */
export function checkSource(file: string, maxFileBytes: number | null): number {
  const stats = orUnreadable(() => statSync(file));
  // Reading a pipe would wait for ever.
  if (!stats.isFile()) throw new SkipError("unreadable", "it is not a regular file");
  if (maxFileBytes === null || stats.size <= maxFileBytes) return stats.size;
  throw new SkipError(
    "too large",
    `it has ${grouped(stats.size)} bytes, over ${grouped(maxFileBytes)} (limits.maxFileBytes)`,
  );
}

export function readSource(file: string, encoding: string): SourceText {
  const bytes = orUnreadable(() => readFileSync(file));
  const decoded = new TextDecoder(encoding).decode(bytes);
  if (decoded.includes("\0")) {
    throw new SkipError(
      "binary",
      `it holds NUL characters, so it is binary or not ${encoding}; for UTF-16 text, set \`encoding\``,
    );
  }
  return {
    text: decoded.includes("\r") ? decoded.replace(/\r\n?/g, "\n") : decoded,
    // Real code has that character on purpose, too.
    hasBadBytes: decoded.includes(REPLACEMENT_CHARACTER) && !isValid(bytes, encoding),
  };
}

function orUnreadable<Result>(access: () => Result): Result {
  try {
    return access();
  } catch (error) {
    throw new SkipError("unreadable", systemMessageOf(error));
  }
}

function isValid(bytes: Buffer, encoding: string): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}
