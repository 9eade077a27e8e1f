// The life of an output folder. Files are written under treemill-unfinished/ and moved up at the end, the manifest
// last. While files are on the move, in or out, the manifest that lists them lies in treemill-unfinished/. So wherever
// a run is killed, the folder has the old dataset whole or no manifest, and the next run can tell treemill's files from
// the user's, or finish the move.
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { messageOf, UsageError } from "../core/errors.js";
import { expandSeries, MANIFEST_FILE, readManifest, UNFINISHED_FOLDER, type Manifest } from "./manifest.js";
import { checkIsFolder, RunFolder, type Reuse } from "./run-folder.js";
import { StagedFiles } from "./staged-files.js";

/** Shards and Slurm's files may lie in the folder that they are merged into. */
const BESIDE_A_DATASET = /^(?:shard-\d+-of-\d+|treemill-slurm)$/;

export class OutputFolder {
  readonly staging: RunFolder;
  private readonly manifestFile: string;
  private readonly stagedManifest: string;
  /** The new manifest, until the old dataset is out of the way. */
  private readonly nextManifest: string;

  /** Refuses a folder that cannot be used, and changes nothing yet. */
  constructor(
    readonly path: string,
    { force, resume }: Reuse = {},
  ) {
    checkIsFolder(path);
    this.staging = new RunFolder(join(path, UNFINISHED_FOLDER), path);
    this.manifestFile = join(path, MANIFEST_FILE);
    this.stagedManifest = join(this.staging.path, MANIFEST_FILE);
    this.nextManifest = `${this.stagedManifest}.part`;
    if (!existsSync(path)) return;
    const isUnfinished = existsSync(this.staging.path);
    const isAllowed = force || (resume && (isUnfinished || this.hasDataset));
    if (!isAllowed && readdirSync(path).some((name) => !BESIDE_A_DATASET.test(name))) {
      throw new UsageError(
        isUnfinished
          ? `The output folder ${path} holds a run that did not finish. Pass --resume to go on with it, or --force to start anew.`
          : `The output folder ${path} is not empty. Choose another, or pass --force to replace what treemill wrote there.`,
      );
    }
    try {
      if (this.hasDataset) readManifest(path);
    } catch (error) {
      throw new UsageError(`${messageOf(error)} --force leaves it alone: move it, or choose another output folder.`);
    }
  }

  get hasDataset(): boolean {
    return existsSync(this.manifestFile);
  }

  /** Of a run that has a record: all is written, and only the move is left. */
  get isCommitted(): boolean {
    return existsSync(this.nextManifest) || !this.staging.hasJournal;
  }

  /** Clears away an earlier run that did not finish. A finished dataset stays until `commit`. */
  async clear(): Promise<void> {
    this.staging.forget();
    this.removeStagedManifestsFiles();
    await this.staging.clear();
  }

  stage(gzip: boolean): StagedFiles {
    const replaced = new Set(this.hasDataset ? filesOf(readManifest(this.path)) : []);
    return new StagedFiles(this.staging.path, { folder: this.path, replaced }, gzip);
  }

  commit(manifest: Manifest): void {
    this.staging.checkOwned();
    writeFileSync(`${this.stagedManifest}.new`, `${JSON.stringify(manifest, null, 2)}\n`, { flush: true });
    renameSync(`${this.stagedManifest}.new`, this.nextManifest);
  }

  /** After `commit`. If it is killed, it can be called again. */
  async publish(): Promise<void> {
    this.staging.dropJournal();
    if (existsSync(this.nextManifest)) {
      if (this.hasDataset) renameSync(this.manifestFile, this.stagedManifest);
      this.removeStagedManifestsFiles();
      renameSync(this.nextManifest, this.stagedManifest);
    }
    if (existsSync(this.stagedManifest)) {
      for (const file of [...filesOf(readManifest(this.staging.path)), MANIFEST_FILE]) {
        if (!existsSync(join(this.staging.path, file))) continue;
        mkdirSync(dirname(join(this.path, file)), { recursive: true });
        renameSync(join(this.staging.path, file), join(this.path, file));
      }
    }
    await this.staging.clear();
  }

  private removeStagedManifestsFiles(): void {
    let manifest: Manifest;
    try {
      manifest = readManifest(this.staging.path);
    } catch {
      // With none, or a damaged one, no file is known to be ours.
      return;
    }
    this.remove(filesOf(manifest));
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
