import { existsSync, statSync } from "node:fs";
import { UsageError } from "../core/errors.js";

export function checkIsFolder(path: string): void {
  if (existsSync(path) && !statSync(path).isDirectory())
    throw new UsageError(`The output, ${path}, is a file. Name a folder.`);
}
