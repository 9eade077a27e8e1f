import { createWriteStream, existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { systemMessageOf, TreemillError, UsageError } from "../../core/errors.js";
import { exportedHoldouts, type ExportedHoldout, type ExportTarget } from "./target.js";

export type ExportFile = ExportedHoldout | "dict";

const FILES: readonly ExportFile[] = [...exportedHoldouts, "dict"];

/** An export is written in a folder beside its files, which take their names only when all are whole. */
export class ExportFiles {
  readonly paths: Readonly<Record<ExportFile, string>>;
  readonly scratchPath: string;
  private readonly staging: string;

  constructor(
    prefix: string,
    private readonly trainer: ExportTarget,
    force: boolean,
  ) {
    const pathOf = (file: string): string => `${prefix}.${file}.${trainer.extension}`;
    this.paths = { train: pathOf("train"), val: pathOf("val"), test: pathOf("test"), dict: pathOf("dict") };
    this.staging = pathOf("treemill-unfinished");
    this.scratchPath = join(this.staging, "scratch");

    for (const path of Object.values(this.paths).filter(existsSync)) {
      if (statSync(path).isDirectory()) throw new UsageError(`${path} is a folder. Move it, or choose another output.`);
      if (!force) throw new UsageError(`${path} exists. Pass --force to replace it, or choose another output.`);
    }
    if (!force && existsSync(this.staging)) {
      throw new UsageError(`${this.staging} holds an export that is running or did not finish. --force replaces it.`);
    }
    try {
      this.close();
      mkdirSync(this.staging, { recursive: true });
    } catch (error) {
      throw new TreemillError(`Cannot write to ${prefix}: ${systemMessageOf(error)}. Choose another output.`);
    }
  }

  async write(file: ExportFile, pieces: Iterable<Buffer> | AsyncIterable<string>): Promise<void> {
    await pipeline(pieces, createWriteStream(join(this.staging, file), { highWaterMark: 1 << 20 }));
  }

  /** No trainer starts without the dictionaries, so they go first and come last: old and new are never used together. */
  publish(): void {
    rmSync(this.paths.dict, { force: true });
    for (const file of FILES) {
      for (const ending of this.trainer.caches) rmSync(this.paths[file] + ending, { force: true });
      renameSync(join(this.staging, file), this.paths[file]);
    }
  }

  /** Removes whatever was not published. */
  close(): void {
    rmSync(this.staging, { recursive: true, force: true });
  }
}
