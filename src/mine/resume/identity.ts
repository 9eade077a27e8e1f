// What a run is. Work is taken up again, or merged, only where this is the same.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ownPackage } from "../../core/package.js";
import type { Manifest } from "../../dataset/manifest.js";
import { RECORD_FILE, WORK_FOLDER } from "../../dataset/run-folder.js";
import { fingerprint } from "../../runtime/install-once.js";
import type { Config } from "../settings/types.js";
import type { Shard } from "../shards/shard-folder.js";
import { usersFiles } from "../users-files.js";
import { changedKeys, DamagedRun, decidingKeys, THEN_AND_NOW, type Contrast } from "./changes.js";

/** Of shards and checkpoints, which only the release that wrote them reads. */
export const WORK_FORMAT_VERSION = 2;

/** Plain JSON. */
export interface Identity {
  readonly formatVersion: number;
  readonly treemill: string;
  /** Its major version decides how values are serialized. */
  readonly node: string;
  readonly config: object;
  /** Fingerprints, by path. */
  readonly usersFiles: Readonly<Record<string, string>>;
  /** The digest of the input's listing. */
  readonly listing: string;
  readonly shard?: Shard;
  /** For a merge: stands for the shards. */
  readonly shards?: string;
}

export function identityOf(config: Config, listing: string): Identity {
  return {
    formatVersion: WORK_FORMAT_VERSION,
    treemill: ownPackage.version,
    node: process.versions.node.split(".")[0],
    config: decidingKeys(config),
    usersFiles: Object.fromEntries(usersFiles(config).map((file) => [file, fingerprint([file])])),
    listing,
  };
}

/** `folder` is a shard's, or treemill-unfinished/. */
export function readIdentity(folder: string): Identity | undefined {
  const file = join(folder, WORK_FOLDER, RECORD_FILE);
  if (!existsSync(file)) return undefined;
  try {
    return JSON.parse(readFileSync(file, "utf8")) as Identity;
  } catch {
    throw new DamagedRun(`${file} is damaged. Mine that again, with --force.`);
  }
}

export function writeWhole(file: string, content: unknown): void {
  writeFileSync(`${file}.part`, `${JSON.stringify(content, null, 2)}\n`);
  renameSync(`${file}.part`, file);
}

/** All but the input. */
export function changedSetup(earlier: Identity, later: Identity, contrast: Contrast): string[] {
  const program = ({ treemill, formatVersion, node }: Identity): object => ({
    "treemill's version": treemill,
    "the format of its working files": formatVersion,
    "Node.js's version": node,
  });
  const ofProgram = changedKeys(program(earlier), program(later), contrast);
  if (ofProgram.length > 0) return ofProgram;
  return [...changedKeys(earlier.config, later.config, contrast), ...edited(earlier.usersFiles, later.usersFiles)];
}

/** All but the input. A dataset outlives a release, so versions do not count. */
export function changedSinceDataset({ config, input }: Manifest, later: Identity): string[] {
  const keys = changedKeys(decidingKeys(config), later.config, THEN_AND_NOW);
  return [...keys, ...edited(input?.usersFiles ?? {}, later.usersFiles)];
}

function edited(earlier: Identity["usersFiles"], later: Identity["usersFiles"]): string[] {
  const files = Object.keys(earlier).filter((file) => file in later && later[file] !== earlier[file]);
  return files.map((file) => `${file} has been edited`);
}
