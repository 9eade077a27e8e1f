import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Counter } from "../core/counting.js";
import { messageOf, TreemillError, UsageError } from "../core/errors.js";
import type { StepConfig } from "../core/step.js";
import type { FolderKind } from "../runtime/output/output.js";
import { UNFINISHED_FOLDER } from "../runtime/output/paths.js";
import { SKIPPED_FILE } from "./metadata.js";
import type { Holdout } from "./sample.js";

/** The format that this release writes, and the newest that it reads. */
export const FORMAT_VERSION = 4;
/** Rises when the same source, parser and config come to give other samples. */
export const MINING_REVISION = 2;
export const MANIFEST_FILE = "manifest.json";
export const CARD_FILE = "README.md";

/** In each part, `found` is the sum of the rest. An archive's entry and a table's row count as a file. */
export interface Counts {
  /** `leftOut` is by the kinds of `leaveOut`, and absent if there were none. */
  readonly files: { found: number; parsed: number; partlyParsed: number; leftOut?: Counter; skipped: Counter };
  /** `dropped` is what the label or a filter left out, by its name; `skipped` is what failed, by reason. */
  readonly samples: { found: number; written: number; dropped: Counter; skipped: Counter };
}

/** How many files or rows of one class were written, and how many were lost for each reason. */
export interface LabelCount {
  readonly label: string;
  readonly written: number;
  readonly lost: Counter;
}

/** The unit that `split` kept together, and how many such groups each holdout got. */
export interface SplitCounts {
  readonly by: "project" | "file" | "row";
  readonly groups: Partial<Record<Holdout, number>>;
}

/** Of the `samples` that were mined, before any copy was dropped: how many are easier or noisier than they should be. */
export interface Quality {
  readonly samples: number;
  readonly withSyntaxError: number;
  readonly withLabelInTokens: number;
}

export interface Checksum {
  readonly bytes: number;
  readonly sha256: string;
}

export interface Manifest {
  readonly formatVersion: number;
  /** `parsers` is keyed by language. */
  readonly versions: {
    readonly treemill: string;
    readonly node: string;
    /** MINING_REVISION. Formats 1 and 2 lack it: theirs is 1. */
    readonly mining?: number;
    readonly parsers: Readonly<Record<string, { readonly name: string; readonly version: string }>>;
  };
  /** The config, with every default filled in. It can be mined again as it is. */
  readonly config: object;
  /** What a sample is. Rows count as functions where most of them are one. */
  readonly unit: "function" | "file";
  /** Each storage with its options, and the folder that holds its languages. */
  readonly storages: readonly { readonly config: StepConfig; readonly folder: string }[];
  /** The samples written, by language and holdout. */
  readonly holdouts: Readonly<Record<string, Partial<Record<Holdout, number>>>>;
  readonly counts: Counts;
  /** Since format 3. */
  readonly quality?: Quality;
  /** Only if the labels are classes. */
  readonly labels?: readonly LabelCount[];
  readonly split?: SplitCounts;
  /** Digests of the sources' names and sizes, of their content, and of each plugin. A study's datasets have none. */
  readonly input?: {
    readonly listing: string;
    readonly content: string;
    readonly usersFiles: Readonly<Record<string, string>>;
  };
  /** False when a file timed out or crashed its parser, which another run might not repeat. */
  readonly reproducible: boolean;
  readonly warnings: readonly string[];
  /** By path. `ast_{0..9}.dot` stands for ten files, summed as if joined in order. */
  readonly checksums: Readonly<Record<string, Checksum>>;
  /** Since format 4: the SHA-256 of each card, by path. A card may be edited, and is then no longer treemill's. */
  readonly cards?: Readonly<Record<string, string>>;
}

export function emptyCounts(): Counts {
  return {
    files: { found: 0, parsed: 0, partlyParsed: 0, skipped: {} },
    samples: { found: 0, written: 0, dropped: {}, skipped: {} },
  };
}

/** The files that a key of `checksums` stands for. */
export function expandSeries(path: string): string[] {
  const [, before, first, last, after] = /^(.*)\{(\d+)\.\.(\d+)\}(.*)$/.exec(path) ?? [];
  if (first === undefined) return [path];
  return Array.from({ length: Number(last) - Number(first) + 1 }, (_, at) => `${before}${Number(first) + at}${after}`);
}

/** The languages that have samples. A stray script with no function is in the manifest too, with a count of 0. */
export function filledLanguages({ holdouts }: Manifest): string[] {
  return Object.keys(holdouts).filter((language) => Object.values(holdouts[language]).some(Boolean));
}

/** Those to choose from where none is named. A dataset with no sample at all still opens. */
export function defaultLanguages(manifest: Manifest): string[] {
  const filled = filledLanguages(manifest);
  return filled.length > 0 ? filled : Object.keys(manifest.holdouts);
}

export function damagedDataset(folder: string, problem: string): TreemillError {
  return new TreemillError(`The dataset ${folder} is damaged: ${problem}. Copy or mine it again.`);
}

export function readManifest(folder: string): Manifest {
  const path = join(folder, MANIFEST_FILE);
  if (!existsSync(path)) {
    const advice = existsSync(join(folder, "..", MANIFEST_FILE)) ? " Give the folder above it." : "";
    throw new TreemillError(
      existsSync(join(folder, UNFINISHED_FOLDER))
        ? `${folder} holds a run that did not finish. Run it again with --resume.`
        : `${folder} is not a treemill dataset: it has no ${MANIFEST_FILE}.${advice}`,
    );
  }
  let manifest: Partial<Manifest> | null;
  try {
    manifest = JSON.parse(readFileSync(path, "utf8")) as Partial<Manifest> | null;
  } catch (error) {
    throw new TreemillError(`${path} cannot be read: ${messageOf(error)}.`);
  }
  if (!manifest?.versions?.treemill || !manifest.formatVersion) {
    throw new TreemillError(`${path} was not written by treemill.`);
  }
  if (manifest.formatVersion > FORMAT_VERSION) {
    throw new TreemillError(
      `${folder} has format version ${manifest.formatVersion}, and this treemill reads up to ${FORMAT_VERSION}. Upgrade treemill.`,
    );
  }
  return manifest as Manifest;
}

export function cardDigest(card: string | Uint8Array): string {
  return createHash("sha256").update(card).digest("hex");
}

function ownFiles(folder: string): string[] {
  const { checksums, cards = {} } = readManifest(folder);
  const isUnedited = (name: string): boolean => {
    const file = join(folder, name);
    return existsSync(file) && statSync(file).isFile() && cardDigest(readFileSync(file)) === cards[name];
  };
  return [...Object.keys(checksums).flatMap(expandSeries), ...Object.keys(cards).filter(isUnedited)];
}

/** A dataset as an output. Its manifest lists its files. */
export const DATASET: FolderKind = {
  noun: "a dataset",
  marker: MANIFEST_FILE,
  // The other names depend on the input, and are checked as they come.
  files: [SKIPPED_FILE, CARD_FILE],
  // Shards and Slurm's files may lie in the folder that they are merged into.
  tolerates: /^(?:shard-\d+-of-\d+|treemill-slurm)$/,
  keepsUnfinished: true,
  recognizes(marker) {
    try {
      return Boolean(readManifest(dirname(marker)));
    } catch (error) {
      throw new UsageError(`${messageOf(error)} --force leaves it alone: move it, or choose another output folder.`);
    }
  },
  filesOf: (marker) => ownFiles(dirname(marker)),
};
