// A line of path contexts is a label, and then ` start,path,end` for each context.
import { DIGIT_ZERO } from "../../core/bytes.js";
import type { StoredContext, LineDecoder } from "../storage.js";

export const PATH_CONTEXTS_FILE = "path_contexts.c2s";

export function contextDecoder(decode: (start: string, path: string, end: string) => StoredContext): LineDecoder {
  return (line) => {
    const spaces: number[] = [];
    for (let at = line.indexOf(" "); at >= 0; at = line.indexOf(" ", at + 1)) spaces.push(at);
    const at = (index: number): StoredContext => {
      const firstComma = line.indexOf(",", spaces[index]);
      const lastComma = line.indexOf(",", firstComma + 1);
      return decode(
        line.slice(spaces[index] + 1, firstComma),
        line.slice(firstComma + 1, lastComma),
        line.slice(lastComma + 1, spaces[index + 1]),
      );
    };
    return { label: line.slice(0, spaces[0]), contexts: { length: spaces.length, at } };
  };
}

/** The types of a path that is written as ids, with one character between them. */
export function spellPath(ids: string, types: readonly string[]): string[] {
  const path: string[] = [];
  for (let at = 0, id = 0; at <= ids.length; at++) {
    const digit = at < ids.length ? ids.charCodeAt(at) - DIGIT_ZERO : -1;
    const isDigit = digit >= 0 && digit <= 9;
    if (!isDigit) path.push(types[id]);
    id = isDigit ? id * 10 + digit : 0;
  }
  return path;
}
