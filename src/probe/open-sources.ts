import { statSync } from "node:fs";
import { UsageError } from "../core/errors.js";
import type { Language } from "../languages/language.js";
import { languageOf, languages } from "../languages/registry.js";
import { archiveFormatOf } from "../inputs/archives/formats.js";
import { Inputs } from "../inputs/inputs.js";

const MOST_FILE_BYTES = 10_000_000;

/** Or a file with a snippet on each line. */
export function isTable(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`There is no file or folder ${path}.`);
  return stats.isFile() && !languageOf(path, languages) && !archiveFormatOf(path);
}

/** As mining finds them by default. */
export function openSources(paths: readonly string[], wanted: readonly Language[]): Promise<Inputs> {
  const reading = { maxFileBytes: MOST_FILE_BYTES, encoding: "utf-8", include: [], exclude: [], columns: {} };
  return Inputs.open(paths, { ...reading, languages: wanted, poolsHoldouts: true });
}
