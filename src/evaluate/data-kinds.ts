// What a path that is given as data holds.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { DATASET, MANIFEST_FILE, type Manifest } from "../dataset/manifest.js";
import { SKIPPED_FILE } from "../dataset/metadata.js";
import { openDataset } from "../dataset/open-dataset.js";
import { archiveFormatOf } from "../inputs/archives/archive.js";
import { sourcePaths } from "../inputs/read-paths.js";
import { languageOf, languages } from "../languages/registry.js";
import { resultFiles } from "../runtime/output/output.js";
import { UNFINISHED_FOLDER, type ReadPath } from "../runtime/output/paths.js";
import { readJson } from "../runtime/output/whole-file.js";

/** Many a project has a manifest.json of its own. A damaged or unfinished dataset counts, so that it is refused as such. */
export function isDataset(path: string): boolean {
  const has = (name: string): boolean => existsSync(join(path, name));
  if (!has(MANIFEST_FILE)) return has(UNFINISHED_FOLDER) && readdirSync(path).length === 1;
  return (
    has(SKIPPED_FILE) || readJson<Partial<Manifest> | null>(join(path, MANIFEST_FILE))?.versions?.treemill !== undefined
  );
}

/** Any file but an archive. */
export function isPlainFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() === true && !archiveFormatOf(path);
}

/** A table, or a file with a snippet on each line. */
export function isTable(path: string): boolean {
  return isPlainFile(path) && !languageOf(path, languages);
}

/** The files that reading these would touch, which an output must keep clear of. */
export function filesRead(...paths: readonly (string | readonly string[] | undefined)[]): ReadPath[] {
  return paths.flat().flatMap((path) => {
    if (path === undefined) return [];
    // A model need not have all its files yet.
    if (!existsSync(path)) return [path, ...sourcePaths([path])];
    if (!isDataset(path)) return sourcePaths([path]);
    // A damaged dataset is reported as an input, and not as something in the output's way.
    openDataset(path);
    return resultFiles(path, DATASET);
  });
}
