// The one way in which a command writes. An output is a set of files in a folder. One of them, the marker, shows that
// treemill wrote them and tells which the others are: a dataset's is manifest.json, and a lone file is its own.
// New files are staged in a folder named treemill-unfinished, which also holds the lock, and are moved into place at the
// end, the marker last. So an output is whole exactly when its marker is there.
import { existsSync, lstatSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { systemMessageOf, TreemillError, UsageError } from "../../core/errors.js";
import { releaseLock, isLocked, holdsLock, takeLock } from "./lock.js";
import { applyMoves, namesIn, removeIfEmpty, type Moves } from "./moves.js";
import { overlappingInput, UNFINISHED_FOLDER, type ReadPath, type SourceFolder } from "./paths.js";
import type { ReuseOptions } from "./resume.js";
import { asWriteError, readJson, writeContent, writeWhole, type FileContent } from "./whole-file.js";

const LOCK_FILE = "treemill-lock";
const MOVES_FILE = "treemill-moves.json";
const DRAFT_FILE = "treemill-draft";

/** What a command writes as a file. Names are relative to that file's folder, with `/` between their parts. */
export interface FileKind {
  /** For messages: "a dataset", "predictions". */
  readonly noun: string;
  /** Whether treemill wrote this marker, as this kind of output. It may throw a UsageError that says more. */
  readonly recognizes: (marker: string) => boolean;
  /** The files beside the marker that this run writes, as far as they are known beforehand. */
  readonly files?: readonly string[];
  /** The files that belong to a recognized marker, which need not all exist. By default `files`. */
  readonly filesOf?: (marker: string) => readonly string[];
  /** What a failed run has staged is worth keeping. Otherwise it is removed. */
  readonly keepsUnfinished?: boolean;
}

/** What a command writes as a folder. */
export interface FolderKind extends FileKind {
  readonly marker: string;
  /** Matches the names that the folder may hold already, without `force`. By default it must be empty. */
  readonly tolerates?: RegExp;
  /** What to do about an earlier result. By default: pass --force. */
  readonly advice?: string;
}

export interface OutputOptions extends ReuseOptions {
  /** Everything that the command reads: sources, tables, config and plugin files, a model's or dataset's own files. */
  readonly inputs: readonly ReadPath[];
  /** How long to wait for another writer to finish. By default it is refused at once. */
  readonly waitSeconds?: number;
}

/** A file of the user's lies where one of the output's must go. */
export class FileInTheWay extends UsageError {}

export class Output {
  private readonly lockFile: string;
  private readonly movesFile: string;
  private readonly sourceFolders: SourceFolder[] = [];
  /** The files in place that treemill wrote, and so may replace. */
  private own: ReadonlySet<string>;

  private constructor(
    /** As the user named it. */
    readonly path: string,
    private readonly folder: string,
    /** Where files are staged. Any other file that a run puts here is scratch, and is removed with the folder. */
    readonly unfinished: string,
    private readonly kind: FolderKind,
    private readonly options: OutputOptions,
  ) {
    this.lockFile = resolve(unfinished, LOCK_FILE);
    this.movesFile = join(unfinished, MOVES_FILE);
    if (!options.waitSeconds && isLocked(this.lockFile)) throw this.inUse();
    // Clearing it through a link would clear the user's folder.
    if (isPresent(unfinished) && !lstatSync(unfinished).isDirectory()) throw this.inTheWay(unfinished);
    this.own = this.findOwn();
    this.refuseOverlap(options.inputs);
    this.refuseUnasked();
  }

  /** Changes nothing yet. Throws a UsageError if the folder cannot be used. */
  static folder(path: string, kind: FolderKind, options: OutputOptions): Output {
    if (existsSync(path) && !statSync(path).isDirectory())
      throw new UsageError(`The output, ${path}, is a file. Name a folder.`);
    return new Output(path, path, join(path, UNFINISHED_FOLDER), kind, options);
  }

  /** As `folder`, for a file and any that go beside it. Unless `force` is false, an earlier result is replaced. */
  static file(path: string, kind: FileKind, options: OutputOptions): Output {
    if (existsSync(path) ? !statSync(path).isFile() : /[/\\]$/.test(path))
      throw new UsageError(`The output, ${path}, is not a plain file. Name one.`);
    const isEmpty = (file: string): boolean => statSync(file).size === 0;
    const asFolder: FolderKind = {
      ...kind,
      marker: basename(path),
      tolerates: /./s,
      recognizes: (marker) => isEmpty(marker) || kind.recognizes(marker),
      filesOf: (marker) => (isEmpty(marker) ? [] : filesBeside(marker, kind)),
    };
    return new Output(path, dirname(path), `${path}.${UNFINISHED_FOLDER}`, asFolder, { force: true, ...options });
  }

  get marker(): string {
    return this.kind.marker;
  }

  /** Whether a whole result is in place. */
  get hasResult(): boolean {
    return this.own.has(this.marker);
  }

  /** Whether a run has left anything in `unfinished`. */
  get hasUnfinished(): boolean {
    return this.leftovers().length > 0;
  }

  /** Opening calls this. Call it again for inputs that show only later. */
  refuseOverlap(inputs: readonly ReadPath[]): void {
    for (const input of inputs) if (typeof input !== "string") this.sourceFolders.push(input);
    const names = [this.marker, ...(this.kind.files ?? []), ...this.own];
    this.checkOverlap([this.unfinished, ...names.map((name) => join(this.folder, name))], inputs);
  }

  /** Runs `action`, which stages the files, and then publishes them. */
  write<Result>(action: () => Promise<Result>): Promise<Result> {
    return this.hold(async () => {
      const result = await action();
      await this.publish();
      return result;
    });
  }

  /** Keeps other writers out during `action`. What an earlier run staged is kept only with `resume`. */
  async hold<Result>(action: () => Promise<Result>): Promise<Result> {
    const created = missingFolders(resolve(this.folder));
    await this.lock();
    let keeps = true;
    try {
      // Another run may have come and gone since the output was opened.
      this.finishMoves();
      this.refuseUnasked();
      keeps = this.kind.keepsUnfinished ?? false;
      if (!(this.options.resume && keeps)) this.clearUnfinished();
      return await action();
    } finally {
      if (!keeps && holdsLock(this.lockFile) && !existsSync(this.movesFile)) this.clearUnfinished();
      releaseLock(this.lockFile);
      for (const folder of [this.unfinished, ...created]) removeIfEmpty(folder);
    }
  }

  /** Where to write the new file of this name. Throws if it could not be moved into place. */
  stagingPath(name: string): string {
    const file = join(this.folder, name);
    if (this.sourceFolders.some(({ reads }) => reads(file))) this.checkOverlap([file], this.sourceFolders);
    this.checkFree(name);
    return join(this.unfinished, name);
  }

  /** Writes a new file, which `publish` moves into place. */
  async stage(name: string, content: FileContent): Promise<void> {
    await writeContent(this.stagingPath(name), content).catch((error: unknown) => {
      throw asWriteError(join(this.folder, name), error);
    });
  }

  /** Adds a line to a staged JSONL file at once, so that it outlasts a failure. */
  append(name: string, record: object): void {
    this.stageNow(name, `${JSON.stringify(record)}\n`, "a");
  }

  /** As `stage`, for each of many small files. It does not wait for the disk. */
  stageNow(name: string, content: string | Uint8Array, flag: "w" | "a" = "w"): void {
    const file = this.stagingPath(name);
    try {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content, { flag });
    } catch (error) {
      throw asWriteError(join(this.folder, name), error);
    }
  }

  /** Replaces the earlier result by the staged marker and the staged files that belong to it. */
  async publish(): Promise<void> {
    const names = [...filesBeside(join(this.unfinished, this.marker), this.kind), this.marker];
    for (const name of names) this.checkFree(name);
    const add = new Set(names.filter((name) => existsSync(join(this.unfinished, name))));
    if (!add.has(this.marker)) throw new Error(`${this.marker} was not staged.`);
    await this.move({ remove: [...this.own].filter((name) => !add.has(name)), add: [...add] });
  }

  /** Removes the result, and leaves the user's own files. */
  remove(): Promise<void> {
    return this.hold(() => this.move({ remove: [...this.own], add: [] }));
  }

  /** Replaces one file of the result in place and whole, as for a checkpoint. */
  async update(name: string, content: FileContent): Promise<void> {
    this.checkHeld();
    this.checkFree(name);
    await writeWhole(join(this.folder, name), content, join(this.unfinished, `${DRAFT_FILE}-${basename(name)}`));
    if (name === this.marker) this.own = this.findOwn();
  }

  clearUnfinished(): void {
    for (const name of this.leftovers()) rmSync(join(this.unfinished, name), { recursive: true, force: true });
  }

  /** A run that was suspended looks dead from another machine, and must not write when it wakes. */
  checkHeld(): void {
    if (!holdsLock(this.lockFile))
      throw new TreemillError(`${this.path} was removed, or another run has taken it over. This run stops.`);
  }

  private async lock(): Promise<void> {
    try {
      if (await takeLock(this.lockFile, this.options.waitSeconds, this.options.onNotice)) return;
    } catch (error) {
      const isFull = (error as NodeJS.ErrnoException).code === "ENOSPC" && this.hasUnfinished;
      const advice = isFull ? ` Make room; deleting ${this.unfinished} does that, and gives up what was done.` : "";
      throw new UsageError(`The output ${this.path} cannot be written: ${systemMessageOf(error)}.${advice}`);
    }
    throw this.inUse();
  }

  private async move(moves: Moves): Promise<void> {
    this.checkHeld();
    await writeWhole(this.movesFile, JSON.stringify(moves), join(this.unfinished, DRAFT_FILE));
    this.finishMoves();
  }

  private finishMoves(): void {
    const moves = readJson<Moves>(this.movesFile);
    if (moves) {
      try {
        applyMoves(moves, this.unfinished, this.folder);
      } catch (error) {
        throw asWriteError(this.path, error);
      }
      this.clearUnfinished();
      rmSync(this.movesFile);
    }
    this.own = this.findOwn();
  }

  private findOwn(): Set<string> {
    const moves = readJson<Moves>(this.movesFile);
    return new Set(moves ? [...moves.remove, ...moves.add] : resultNames(this.folder, this.kind));
  }

  private leftovers(): string[] {
    return namesIn(this.unfinished).filter((name) => !name.startsWith(LOCK_FILE) && name !== MOVES_FILE);
  }

  private checkOverlap(targets: readonly string[], inputs: readonly ReadPath[]): void {
    const input = overlappingInput(targets, inputs);
    if (input !== undefined)
      throw new UsageError(`The output, ${this.path}, overlaps the input ${input}. Choose another output.`);
  }

  /** Refuses to replace what is not treemill's, and to replace what is without the flag for it. */
  private refuseUnasked(): void {
    const { path, kind } = this;
    const { force, resume } = this.options;
    const isStopped = Boolean(kind.keepsUnfinished) && this.hasUnfinished;
    if (!force && !(resume && (isStopped || this.hasResult))) {
      if (isStopped) {
        throw new UsageError(
          `${path} holds a run that did not finish. Pass --resume to go on with it, or --force to start anew.`,
        );
      }
      if (this.hasResult) {
        const advice = kind.advice ?? "Pass --force to replace it, or choose another output.";
        throw new UsageError(`${path} holds ${kind.noun} already. ${advice}`);
      }
      if (namesIn(this.folder).some((name) => name !== UNFINISHED_FOLDER && !kind.tolerates?.test(name))) {
        throw new UsageError(
          `The output folder ${path} is not empty. Choose another, or pass --force to write ${kind.noun} beside what is there.`,
        );
      }
    }
    for (const name of [this.marker, ...(kind.files ?? [])]) this.checkFree(name);
  }

  /** The name must be new or treemill's own, and each name above it must be new or a folder. */
  private checkFree(name: string): void {
    if (this.own.has(name)) return;
    const parts = name.split("/");
    for (let length = 1; length <= parts.length; length++) {
      const place = join(this.folder, ...parts.slice(0, length));
      if (!isPresent(place)) return;
      if (length < parts.length && statSync(place, { throwIfNoEntry: false })?.isDirectory()) continue;
      throw this.inTheWay(place);
    }
  }

  private inTheWay(place: string): FileInTheWay {
    return new FileInTheWay(
      `${place} is in the way, and treemill did not write it as part of ${this.kind.noun}. Move it, or choose another output.`,
    );
  }

  private inUse(): UsageError {
    return new UsageError(`Another run is writing to ${this.path}. Wait for it, stop it, or choose another output.`);
  }
}

/** The files of the result in a folder, as the inputs of a command that reads it. */
export function resultFiles(folder: string, kind: FolderKind): string[] {
  return resultNames(folder, kind).map((name) => join(folder, name));
}

function resultNames(folder: string, kind: FolderKind): string[] {
  const marker = join(folder, kind.marker);
  const isResult = existsSync(marker) && statSync(marker).isFile() && kind.recognizes(marker);
  return isResult ? [kind.marker, ...filesBeside(marker, kind)] : [];
}

function filesBeside(marker: string, { files = [], filesOf }: FileKind): readonly string[] {
  return filesOf?.(marker) ?? files;
}

/** The folder and its parents, as far as they do not exist, the deepest first. */
function missingFolders(folder: string): string[] {
  return existsSync(folder) || dirname(folder) === folder ? [] : [folder, ...missingFolders(dirname(folder))];
}

/** Also true of a broken link. */
function isPresent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    // Its folder is a file or cannot be entered, which taking the lock reports.
    return false;
  }
}
