// The life of an output folder. Files are written under treemill-unfinished/ and moved up at the end, the manifest
// last. While files are on the move, in or out, the manifest that lists them lies in treemill-unfinished/. So wherever
// a run is killed, the folder has the old dataset whole or no manifest, and the next run can tell treemill's files from
// the user's.
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { messageOf, systemMessageOf, UsageError } from "../core/errors.js";
import { expandSeries, MANIFEST_FILE, readManifest, UNFINISHED_FOLDER, type Manifest } from "./manifest.js";
import { giveUpOwnership, isOwned, takeOwnership } from "./ownership.js";
import { StagedFiles } from "./staged-files.js";

const OWNER_FILE = "owner";

export class OutputFolder {
  readonly staging: string;
  private readonly ownerFile: string;

  /** Refuses a folder that cannot be used, and changes nothing yet. */
  constructor(
    readonly path: string,
    force: boolean,
  ) {
    this.staging = join(path, UNFINISHED_FOLDER);
    this.ownerFile = resolve(this.staging, OWNER_FILE);
    if (!existsSync(path)) return;
    if (!statSync(path).isDirectory()) throw new UsageError(`The output, ${path}, is a file. Name a folder.`);
    if (isOwned(this.ownerFile)) throw this.inUse();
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

  /** Clears away an earlier run that did not finish. A finished dataset stays until `commit`. */
  begin(): StagedFiles {
    try {
      mkdirSync(this.staging, { recursive: true });
    } catch (error) {
      throw new UsageError(`The output folder ${this.path} cannot be written: ${systemMessageOf(error)}.`);
    }
    if (!takeOwnership(this.ownerFile)) throw this.inUse();
    this.removeStagedManifestsFiles();
    for (const name of readdirSync(this.staging))
      if (name !== OWNER_FILE) rmSync(join(this.staging, name), { recursive: true });
    const replaced = existsSync(join(this.path, MANIFEST_FILE)) ? filesOf(readManifest(this.path)) : [];
    return new StagedFiles(this.staging, this.path, new Set(replaced));
  }

  commit(manifest: Manifest): void {
    const staged = join(this.staging, MANIFEST_FILE);
    writeFileSync(`${staged}.part`, `${JSON.stringify(manifest, null, 2)}\n`);
    if (existsSync(join(this.path, MANIFEST_FILE))) renameSync(join(this.path, MANIFEST_FILE), staged);
    this.removeStagedManifestsFiles();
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

  /** Call it once after `begin`, however the run went. */
  release(): void {
    giveUpOwnership(this.ownerFile);
  }

  private inUse(): UsageError {
    return new UsageError(
      `Another run is writing to ${this.path}. Wait for it, stop it, or choose another output folder.`,
    );
  }

  private removeStagedManifestsFiles(): void {
    if (existsSync(join(this.staging, MANIFEST_FILE))) this.remove(filesOf(readManifest(this.staging)));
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
