// The checkpoints of a run. Each records every file's length and checksum, and the state of each part of the run.
// Nothing is flushed to disk. A resumed run reads the files back, as it must for their checksums anyway, and goes on from
// the last checkpoint that they match. So a power cut or a lost node costs only what had not reached the disk.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { fromRecord } from "./spool-record.js";
import { Spool } from "./spool.js";
import type { FileMarks, StagedFiles } from "./staged-files.js";

const JOURNAL_FILE = "journal";
const SCRATCH_FOLDER = "scratch";

export interface Resumable<Saved> {
  save(): Saved;
  /** Is called with each saved state, in order. */
  restore(saved: Saved): void | Promise<void>;
}

export interface JournalOptions {
  readonly checkpointSeconds?: number;
  readonly signal?: AbortSignal;
  /** Throws if the folder is no longer this run's. */
  readonly checkHeld: () => void;
  /** A shard has none. */
  readonly files?: StagedFiles;
}

interface JournalEntry {
  readonly marks: FileMarks | undefined;
  readonly workBytes: readonly (readonly [name: string, bytes: number])[];
  readonly parts: ReadonlyMap<string, unknown>;
  readonly states: Map<string, object>;
}

export class Journal {
  private readonly entries: Spool<JournalEntry>;
  private readonly parts = new Map<string, Resumable<unknown>>();
  private readonly workFiles = new Map<string, Spool<unknown>>();
  private states = new Map<string, object>();
  private scratchCount = 0;
  private savedAt = performance.now();
  private isKept = true;

  constructor(
    readonly folder: string,
    private readonly options: JournalOptions,
  ) {
    this.entries = new Spool(join(folder, JOURNAL_FILE));
  }

  /** Saves a part at every checkpoint. Call it before `restore`. */
  track<Saved>(name: string, part: Resumable<Saved>): void {
    this.parts.set(name, part);
  }

  /** Returns a small object that every checkpoint saves: as last saved, or else `initial`. Call it after `restore`. */
  remember<State extends object>(name: string, initial: State): State {
    if (!this.states.has(name)) this.states.set(name, initial);
    return this.states.get(name) as State;
  }

  workFile<Value>(name: string): Spool<Value> {
    const file = this.workFiles.get(name) ?? new Spool(join(this.folder, name));
    this.workFiles.set(name, file);
    return file as Spool<Value>;
  }

  scratchPath(): string {
    const folder = join(this.folder, SCRATCH_FOLDER);
    mkdirSync(folder, { recursive: true });
    return join(folder, String(this.scratchCount++));
  }

  /** Brings every file and part to the last intact checkpoint. Returns false if it had to give up a later one. */
  async restore(onProgress?: (share: number) => void): Promise<boolean> {
    rmSync(join(this.folder, SCRATCH_FOLDER), { recursive: true, force: true });
    let isIntact = true;
    for (const { record, end, share } of this.entries.leftovers()) {
      const { marks, workBytes, parts, states } = fromRecord(record) as JournalEntry;
      const commits = workBytes.map(([name, bytes]) => this.workFile(name).verify(bytes));
      if (marks) commits.push(this.options.files?.verify(marks));
      isIntact = !commits.includes(undefined);
      if (!isIntact) break;
      for (const commit of commits) commit?.();
      for (const [name, saved] of parts) await this.parts.get(name)?.restore(saved);
      this.states = states;
      this.entries.adopt(end);
      onProgress?.(share);
      await setImmediate();
      this.options.signal?.throwIfAborted();
    }
    // Cuts off the later checkpoints, which will not match what is written next.
    if (!isIntact) this.entries.file.open();
    this.savedAt = performance.now();
    return isIntact;
  }

  /** Call it wherever every part is consistent. It saves if that is due, and throws if the run is to stop. */
  async checkpoint(): Promise<void> {
    const { checkpointSeconds = 1, signal, files } = this.options;
    await files?.throttle();
    // Yields to the event loop, so that a signal can arrive.
    await setImmediate();
    if (signal?.aborted || performance.now() - this.savedAt >= 1000 * checkpointSeconds) await this.save();
    signal?.throwIfAborted();
  }

  /** Whether `checkpoint` threw this because the run was asked to stop. */
  isStoppedBy(error: unknown): boolean {
    return this.options.signal?.aborted === true && error === this.options.signal.reason;
  }

  async save(): Promise<void> {
    this.options.checkHeld();
    if (this.isKept) {
      this.entries.append({
        marks: await this.options.files?.save(),
        workBytes: Array.from(this.workFiles, ([name, { bytes }]) => [name, bytes]),
        parts: new Map(Array.from(this.parts, ([name, part]) => [name, part.save()])),
        states: this.states,
      });
    }
    this.savedAt = performance.now();
  }

  /** Call it before work that cannot be saved. A resumed run goes on from here. */
  async saveForTheLastTime(): Promise<void> {
    await this.save();
    this.isKept = false;
  }

  close(): void {
    for (const { file } of [this.entries, ...this.workFiles.values()]) file.close();
  }
}
