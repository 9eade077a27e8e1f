// The life of an output folder. Files are written under treemill-unfinished/ and moved up at the end, the manifest
// last. While files are on the move, in or out, the manifest that lists them lies in treemill-unfinished/. So wherever
// a run is killed, the folder has no manifest of its own, and the next run can tell treemill's files from the user's.
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { messageOf, systemMessageOf, UsageError } from "../core/errors.js";
import { expandSeries, MANIFEST_FILE, readManifest, UNFINISHED_FOLDER, type Manifest } from "./manifest.js";
import { StagedFiles } from "./staged-files.js";

export class OutputFolder {
  readonly staging: string;

  /** Refuses a folder that cannot be used, and changes nothing yet. */
  constructor(
    readonly path: string,
    force: boolean,
  ) {
    this.staging = join(path, UNFINISHED_FOLDER);
    if (!existsSync(path)) return;
    if (!statSync(path).isDirectory()) throw new UsageError(`The output, ${path}, is a file. Name a folder.`);
    if (!force && readdirSync(path).length > 0) {
      const state = existsSync(this.staging) ? "holds a run that did not finish" : "is not empty";
      throw new UsageError(
        `The output folder ${path} ${state}. Choose another, or pass --force to replace what treemill wrote there.`,
      );
    }
    try {
      if (existsSync(join(path, MANIFEST_FILE))) readManifest(path);
    } catch (error) {
      throw new UsageError(`${messageOf(error)} --force leaves it alone: move it, or choose another output folder.`);
    }
  }

  /** Removes what an earlier run wrote, and nothing else. */
  begin(): StagedFiles {
    try {
      mkdirSync(this.staging, { recursive: true });
    } catch (error) {
      throw new UsageError(`The output folder ${this.path} cannot be written: ${systemMessageOf(error)}.`);
    }
    const manifest = join(this.path, MANIFEST_FILE);
    if (existsSync(manifest)) renameSync(manifest, join(this.staging, MANIFEST_FILE));
    if (existsSync(join(this.staging, MANIFEST_FILE))) this.remove(filesOf(readManifest(this.staging)));
    for (const name of readdirSync(this.staging)) rmSync(join(this.staging, name), { recursive: true });
    return new StagedFiles(this.staging, this.path);
  }

  commit(manifest: Manifest): void {
    const staged = join(this.staging, MANIFEST_FILE);
    writeFileSync(`${staged}.part`, `${JSON.stringify(manifest, null, 2)}\n`);
    renameSync(`${staged}.part`, staged);
    for (const file of [...filesOf(manifest), MANIFEST_FILE]) {
      mkdirSync(dirname(join(this.path, file)), { recursive: true });
      renameSync(join(this.staging, file), join(this.path, file));
    }
    this.discard();
  }

  discard(): void {
    rmSync(this.staging, { recursive: true });
  }

  private remove(files: readonly string[]): void {
    const root = resolve(this.path);
    const folders = new Set<string>();
    for (const file of files.map((name) => resolve(root, name))) {
      // A manifest may have come from someone else, with any paths in it.
      if (!file.startsWith(root + sep)) continue;
      rmSync(file, { force: true });
      for (let folder = dirname(file); folder !== root; folder = dirname(folder)) folders.add(folder);
    }
    for (const folder of [...folders].sort().reverse()) {
      if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
    }
  }
}

function filesOf(manifest: Manifest): string[] {
  return Object.keys(manifest.checksums).flatMap(expandSeries);
}
