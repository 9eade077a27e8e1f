// What identifies a run. Work is resumed or merged only between runs for which it is the same.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ownPackage } from "../../core/package.js";
import type { Manifest } from "../../dataset/manifest.js";
import { DamagedRun } from "../../runtime/output/resume.js";
import { readJson } from "../../runtime/output/whole-file.js";
import { fingerprint } from "../../runtime/install-once.js";
import type { Config } from "../settings/types.js";
import type { Shard } from "../shards/shard.js";
import { usersFiles } from "../plugins.js";
import { changedKeys, decidingKeys, THEN_AND_NOW, type Contrast } from "./changes.js";

/** Holds what a run needs to go on. It lies in a shard's folder, or in a dataset's treemill-unfinished/. */
export const WORK_FOLDER = "treemill-work";
export const IDENTITY_FILE = `${WORK_FOLDER}/run.json`;

/** The format of shards and checkpoints. Only the release that wrote them reads them. */
export const WORK_FORMAT_VERSION = 6;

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
  /** For a merge: a digest of the shards. */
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
  const file = join(folder, IDENTITY_FILE);
  const identity = readJson<Identity>(file);
  if (!identity && existsSync(file)) throw new DamagedRun(`${file} is damaged. Mine that again, with --force.`);
  return identity;
}

/** The differences in program, config and plugins. */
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

/** The differences in config and plugins. A dataset outlives a release, so versions do not count. */
export function changedSinceDataset({ config, input }: Manifest, later: Identity): string[] {
  const keys = changedKeys(decidingKeys(config), later.config, THEN_AND_NOW);
  return [...keys, ...edited(input?.usersFiles ?? {}, later.usersFiles)];
}

function edited(earlier: Identity["usersFiles"], later: Identity["usersFiles"]): string[] {
  const files = Object.keys(earlier).filter((file) => file in later && later[file] !== earlier[file]);
  return files.map((file) => `${file} has been edited`);
}
