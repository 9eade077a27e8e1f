import { readFileSync, statSync, type Stats } from "node:fs";
import { grouped } from "../core/counting.js";
import { SkipError, systemMessageOf } from "../core/errors.js";
import type { Parsable, SourceText } from "./source.js";

export const REPLACEMENT_CHARACTER = "\ufffd";

/** Throws a SkipError for a file that must not be read. */
export function checkSource(file: string, maxFileBytes: number | null): Stats {
  const stats = orUnreadable(() => statSync(file));
  // Reading a pipe would wait for ever.
  if (!stats.isFile()) throw new SkipError("unreadable", "it is not a regular file");
  checkSize(stats.size, maxFileBytes);
  return stats;
}

export function checkSize(bytes: number, maxFileBytes: number | null): number {
  if (maxFileBytes === null || bytes <= maxFileBytes) return bytes;
  throw new SkipError(
    "too large",
    `it has ${grouped(bytes)} bytes, over ${grouped(maxFileBytes)} (limits.maxFileBytes)`,
  );
}

export function readSource({ file, content }: Pick<Parsable, "file" | "content">, encoding: string): SourceText {
  if (content && "text" in content) {
    if (content.text.includes("\0")) throw new SkipError("binary", "it holds NUL characters");
    return { ...content, text: withPlainLineEnds(content.text.replace(/^\ufeff/, "")) };
  }
  const bytes = content ?? orUnreadable(() => readFileSync(file));
  const decoded = decode(bytes, encoding);
  if (decoded.includes("\0")) {
    throw new SkipError(
      "binary",
      `it holds NUL characters, so it is binary or not ${encoding}; for UTF-16 text, set \`encoding\``,
    );
  }
  return {
    text: withPlainLineEnds(decoded),
    // Some code has the replacement character on purpose.
    hasBadBytes: decoded.includes(REPLACEMENT_CHARACTER) && !isValid(bytes, encoding),
  };
}

function decode(bytes: Uint8Array, encoding: string): string {
  const decoder = new TextDecoder(encoding);
  // Unless it streams, Node 20 reads windows-1252 as ISO 8859-1, which has control characters for `€`, `œ` and curly quotes.
  return decoder.decode(bytes, { stream: decoder.encoding === "windows-1252" });
}

function withPlainLineEnds(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

function orUnreadable<Result>(access: () => Result): Result {
  try {
    return access();
  } catch (error) {
    throw new SkipError("unreadable", systemMessageOf(error));
  }
}

function isValid(bytes: Uint8Array, encoding: string): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}
