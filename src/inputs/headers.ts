// Tells whether a `.h` file is C or C++.
import { closeSync, constants, openSync, readSync } from "node:fs";
import { posix } from "node:path";
import { c } from "../languages/c/definition.js";
import { cpp } from "../languages/cpp/definition.js";
import { isPlainlyCpp } from "../languages/cpp/evidence.js";
import type { Language } from "../languages/language.js";
import { languageOf } from "../languages/registry.js";

/** How much of a header is read. */
const START_BYTES = 64 * 1024;

interface Placed {
  readonly file: string;
  readonly below: string;
}

/** Whether the file's name fits both C and C++, and both are among `languages`. */
export function isHeader(file: string, languages: readonly Language[]): boolean {
  return [cpp, c].every((own) => languageOf(file, [own]) && languages.some(({ name }) => name === own.name));
}

/**
 * C++, if that has no fewer files than C in the nearest folder around a header that has either. Otherwise the header's
 * text has to tell, since the C files may be another project's, and C cannot read C++.
 */
export function languagesByNeighbours(
  files: readonly Placed[],
  languages: readonly Language[],
): (header: Placed) => string | undefined {
  const leadOfCpp = new Map<string, number>();
  for (const { file, below } of files) {
    const language = languageOf(file, languages)?.name;
    if ((language !== c.name && language !== cpp.name) || isHeader(file, languages)) continue;
    for (const folder of foldersAround(below)) {
      leadOfCpp.set(folder, (leadOfCpp.get(folder) ?? 0) + (language === cpp.name ? 1 : -1));
    }
  }
  return ({ below }) => {
    const nearest = foldersAround(below).find((folder) => leadOfCpp.has(folder));
    return (leadOfCpp.get(nearest ?? ".") ?? -1) >= 0 ? cpp.name : undefined;
  };
}

export function languageByText(content: Uint8Array): string {
  const start = Buffer.from(content.subarray(0, START_BYTES));
  // Only ASCII counts, and UTF-16 has a NUL beside each such character.
  return isPlainlyCpp(start.toString("latin1").replaceAll("\0", "")) ? cpp.name : c.name;
}

/** As much of a file as `languageByText` needs. */
export function readStart(file: string): Uint8Array {
  let descriptor: number | undefined;
  try {
    // Opening a pipe would wait for its writer.
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    const start = Buffer.allocUnsafe(START_BYTES);
    return start.subarray(0, readSync(descriptor, start));
  } catch {
    // Mining lists it as unreadable.
    return new Uint8Array();
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The nearest first, and `.` last. */
function foldersAround(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === posix.dirname(folder) ? [folder] : [folder, ...foldersAround(folder)];
}
