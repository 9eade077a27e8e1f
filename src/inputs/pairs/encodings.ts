import { resolve } from "node:path";
import { UsageError } from "../../core/errors.js";
import type { TextOptions } from "../input.js";

/** Undefined where none is stated for the file. */
export function encodingFor(path: string, { encoding }: TextOptions): string | undefined {
  const name =
    typeof encoding === "object"
      ? Object.entries(encoding).find(([file]) => resolve(file) === resolve(path))?.[1]
      : encoding;
  try {
    new TextDecoder(name);
  } catch {
    throw new UsageError(`There is no encoding "${name}". Name one such as utf-8, latin1, utf-16le, gbk or shift_jis.`);
  }
  return name;
}
