import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { systemMessageOf, UsageError } from "../core/errors.js";
import { giveUpOwnership, isOwned, takeOwnership } from "../runtime/output/lock.js";
import { STUDY_FORMAT_VERSION } from "./report/types.js";
import { replaceFile } from "../runtime/replace-file.js";

const PARTS = ["datasets", "models", "steps", "tables", "report.html", "report.json", "lost.jsonl"];

export const RECORDS = { mining: "mined.json", dataset: "dataset.json", example: "example.json" } as const;

interface Marker {
  readonly formatVersion: number;
  /** Those whose folders in datasets/ are the study's. */
  readonly parsers: readonly string[];
}

/** Stands for everything that a step's result depends on. */
export function keyOf(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex");
}

/** Undefined for a record that is missing or damaged, so that its step is done again. */
export function readRecord<Content>(file: string): Content | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8")) as Content;
  } catch {
    return undefined;
  }
}

export function writeRecord<Content>(file: string, content: Content): Promise<void> {
  return replaceFile(file, JSON.stringify(content));
}

/** The folder that a study writes. Each step leaves a record under steps/ once its result is whole. */
export class StudyFolder {
  private readonly markerFile: string;
  private readonly ownerFile: string;

  /** Refuses a folder that cannot be used, and changes nothing yet. */
  constructor(readonly path: string) {
    this.markerFile = join(path, "steps", "study.json");
    this.ownerFile = resolve(path, "steps", "owner");
    if (!existsSync(path)) return;
    if (!statSync(path).isDirectory()) throw new UsageError(`The output, ${path}, is a file. Name a folder.`);
    if (isOwned(this.ownerFile)) throw this.inUse();
    const marker = readRecord<Marker>(this.markerFile);
    if (marker && marker.formatVersion > STUDY_FORMAT_VERSION) {
      throw new UsageError(
        `${path} holds a study of format version ${marker.formatVersion}, and this treemill reads up to ${STUDY_FORMAT_VERSION}. Upgrade treemill.`,
      );
    }
    // A study that was killed as it began has left its owner file alone.
    if (existsSync(this.markerFile) || existsSync(this.ownerFile)) return;
    const taken = readdirSync(path).filter((name) => PARTS.includes(name));
    if (taken.length > 0) {
      throw new UsageError(
        `The output folder ${path} holds no study, but has ${taken.join(" and ")}, which a study would write over. Choose another.`,
      );
    }
  }

  dataset(parser: string): string {
    return join(this.path, "datasets", parser);
  }

  model(parser: string, model: string, seed: number): string {
    return join(this.path, "models", parser, model, `seed-${seed}`);
  }

  runRecord(parser: string, model: string, seed: number): string {
    return this.step(parser, "runs", model, `seed-${seed}.json`);
  }

  /** Says that all of the datasets are written, and from what. */
  get datasetsRecord(): string {
    return join(this.path, "steps", "datasets.json");
  }

  /** What was made of a parser's mining, but for its models, which go by their data. */
  forgetMining(parser: string): void {
    for (const record of Object.values(RECORDS)) rmSync(this.step(parser, record), { force: true });
  }

  /** A file that is kept for one parser's steps. */
  step(parser: string, ...file: string[]): string {
    return join(this.path, "steps", "parsers", parser, ...file);
  }

  /** Keeps other runs out until `release`. */
  async take(parsers: readonly string[], onNotice?: (message: string) => void): Promise<void> {
    let isTaken: boolean;
    try {
      mkdirSync(join(this.path, "steps"), { recursive: true });
      isTaken = await takeOwnership(this.ownerFile, onNotice);
    } catch (error) {
      throw new UsageError(`The output folder ${this.path} cannot be written: ${systemMessageOf(error)}.`);
    }
    if (!isTaken) throw this.inUse();
    // The dataset of a parser that has left the study would no longer hold the same samples as the others.
    const earlier = readRecord<Marker>(this.markerFile)?.parsers ?? [];
    const datasets = join(this.path, "datasets");
    for (const name of existsSync(datasets) ? readdirSync(datasets) : []) {
      if (earlier.includes(name) && !parsers.includes(name)) rmSync(this.dataset(name), { recursive: true });
    }
    await writeRecord<Marker>(this.markerFile, { formatVersion: STUDY_FORMAT_VERSION, parsers });
  }

  release(): void {
    giveUpOwnership(this.ownerFile);
  }

  private inUse(): UsageError {
    return new UsageError(`Another study is running in ${this.path}. Wait for it, stop it, or choose another folder.`);
  }
}
