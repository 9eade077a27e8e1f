import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { systemMessageOf, UsageError } from "../core/errors.js";
import { Journal, JOURNAL_FILE, type JournalOptions } from "./journal.js";
import { checkStillOwned, giveUpOwnership, isOwned, takeOwnership } from "../runtime/output/lock.js";

export const WORK_FOLDER = "treemill-work";
export const RECORD_FILE = "run.json";
const OWNER_FILE = "owner";

/** What to do with a folder that treemill has written to. With both, a run goes on if it can, and else starts anew. */
export interface Reuse {
  /** Replace what treemill wrote in the output folder before. */
  readonly force?: boolean;
  /** Go on with the run that the output folder holds, if any. If that has finished, nothing is done. */
  readonly resume?: boolean;
}

export function checkIsFolder(path: string): void {
  if (existsSync(path) && !statSync(path).isDirectory())
    throw new UsageError(`The output, ${path}, is a file. Name a folder.`);
}

/** A folder that one run owns, and that holds what it needs to go on: a record of what it is, and its journal. */
export class RunFolder {
  readonly work: string;
  readonly recordFile: string;
  private readonly ownerFile: string;
  private readonly journalFile: string;

  /** Changes nothing yet. `name` is for messages. */
  constructor(
    readonly path: string,
    readonly name = path,
  ) {
    this.work = join(path, WORK_FOLDER);
    this.recordFile = join(this.work, RECORD_FILE);
    this.journalFile = join(this.work, JOURNAL_FILE);
    this.ownerFile = resolve(path, OWNER_FILE);
    if (isOwned(this.ownerFile)) throw this.inUse();
  }

  get hasJournal(): boolean {
    return existsSync(this.journalFile);
  }

  /** Keeps other runs out until `release`. */
  async take(onNotice?: (message: string) => void): Promise<void> {
    let isTaken: boolean;
    try {
      mkdirSync(this.path, { recursive: true });
      isTaken = await takeOwnership(this.ownerFile, onNotice);
    } catch (error) {
      const isFull = (error as NodeJS.ErrnoException).code === "ENOSPC" && existsSync(this.work);
      const advice = isFull ? ` Make room; deleting ${this.path} does that, and gives up what was done.` : "";
      throw new UsageError(`The output folder ${this.name} cannot be written: ${systemMessageOf(error)}.${advice}`);
    }
    if (!isTaken) throw this.inUse();
  }

  checkOwned(): void {
    checkStillOwned(this.ownerFile);
  }

  /** Before the record is written, since a record with no journal beside it means that all the work is done. */
  startJournal(): void {
    mkdirSync(this.work, { recursive: true });
    writeFileSync(this.journalFile, "");
  }

  openJournal(options: Omit<JournalOptions, "checkOwned">): Journal {
    return new Journal(this.work, { ...options, checkOwned: () => this.checkOwned() });
  }

  dropJournal(): void {
    rmSync(this.journalFile, { force: true });
  }

  /** Without its record, what is left of a run is never taken up. */
  forget(): void {
    rmSync(this.recordFile, { force: true });
  }

  async clear(): Promise<void> {
    this.forget();
    for (const name of readdirSync(this.path)) {
      if (name !== OWNER_FILE) await rm(join(this.path, name), { recursive: true, force: true });
    }
  }

  /** Call it once after `take`, however the run went. It removes the folder if that is empty. */
  release(): void {
    giveUpOwnership(this.ownerFile);
    if (existsSync(this.path) && readdirSync(this.path).length === 0) rmdirSync(this.path);
  }

  private inUse(): UsageError {
    return new UsageError(
      `Another run is writing to ${this.name}. Wait for it, stop it, or choose another output folder.`,
    );
  }
}
