// Finds the shards among some folders, and lists every reason why they are not one whole set.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { plural } from "../../core/counting.js";
import { UsageError } from "../../core/errors.js";
import { MANIFEST_FILE } from "../../dataset/manifest.js";
import { listed } from "../../runtime/output/resume.js";
import { changedParsers, type Contrast } from "../resume/changes.js";
import { changedSetup, readIdentity, WORK_FOLDER, WORK_FORMAT_VERSION, type Identity } from "../resume/identity.js";
import { changedFiles, readListing } from "../resume/listing.js";
import { readSummary, shardNamed, spoolCutShort, type ShardSummary } from "./shard-files.js";
import type { Shard } from "./shard.js";

export interface FoundShard extends Shard {
  readonly folder: string;
  /** Missing if it was stopped as it began. */
  readonly identity?: Identity;
  /** Missing if it is not finished. */
  readonly summary?: ShardSummary;
}

export type FinishedShard = Required<FoundShard>;

const HERE_AND_THERE: Contrast = (usual, own) => `is ${own} here, but ${usual} there`;

/** Each path is a shard's folder, or holds some. */
export function findShards(paths: readonly string[]): { shards: FoundShard[]; problems: string[] } {
  const shards: FoundShard[] = [];
  const problems: string[] = [];
  for (const path of paths) {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      problems.push(`${path} ${existsSync(path) ? "is no folder" : "does not exist"}.`);
      continue;
    }
    const own = readShard(path);
    const inner = readdirSync(path).filter((name) => shardNamed(name));
    const found = own ? [own] : inner.flatMap((name) => readShard(join(path, name)) ?? []);
    const isDataset = existsSync(join(path, MANIFEST_FILE));
    if (found.length === 0)
      problems.push(
        `${path} ${isDataset ? "is a whole dataset" : "holds no shard"}. Shards come from \`mine --shard I/N\`.`,
      );
    shards.push(...found);
  }
  return { shards: shards.sort((one, other) => one.index - other.index), problems };
}

function readShard(folder: string): FoundShard | undefined {
  const summary = readSummary(folder);
  const identity = readIdentity(folder);
  const shard = identity?.shard ?? shardNamed(basename(resolve(folder)));
  return shard && { ...shard, folder, identity, summary };
}

/** Throws a UsageError that names every shard that is missing, repeated, unfinished, damaged or of another run. */
export function checkWholeSet(shards: readonly FoundShard[], earlier: readonly string[]): FinishedShard[] {
  const problems = [...earlier];
  if (shards.length > 0) {
    const usual = typicalShard(shards);
    const ofTheSet = shards.filter(({ count }) => count === usual.count);
    for (const shard of shards) {
      const problem = problemOf(shard, usual);
      if (problem) problems.push(`Shard ${shard.index}/${shard.count} (${shard.folder}) ${problem}`);
    }
    problems.push(...repeated(ofTheSet), ...missing(ofTheSet, usual.count));
  } else if (problems.length === 0) {
    problems.push("No folder was named.");
  }
  if (problems.length === 0) return shards as FinishedShard[];
  throw new UsageError(["These shards cannot be merged:", ...problems.map((problem) => `  ${problem}`)].join("\n"));
}

/** Warns if the shards saw files of different ages. It is no error, since a copy of the input may have other times. */
export function editWarning(shards: readonly FinishedShard[]): string | undefined {
  const timeOf = ({ summary }: FinishedShard): number => summary.newest?.modifiedAt ?? 0;
  const last = shards.reduce((best, shard) => (timeOf(shard) > timeOf(best) ? shard : best));
  const earlier = shards.filter((shard) => timeOf(shard) < timeOf(last)).map(({ index }) => index);
  if (earlier.length === 0) return undefined;
  return `Shard ${last.index}/${last.count} saw a newer ${last.summary.newest?.path} than ${plural(earlier.length, "other shard")} did (${earlier.slice(0, 8).join(", ")}${earlier.length > 8 ? ", ..." : ""}). If the input was edited meanwhile, mine those again with --resume, which checks what they read.`;
}

/** A finished shard from the largest group of like shards. The others are compared with it. */
function typicalShard(shards: readonly FoundShard[]): FoundShard {
  const keyOf = ({ count, identity, summary }: FoundShard): string =>
    JSON.stringify([count, { ...identity, shard: undefined }, summary?.plan]);
  const finished = shards.filter(({ identity, summary }) => identity && summary);
  const groups = new Map<string, FoundShard[]>();
  for (const shard of finished.length > 0 ? finished : shards) {
    const key = keyOf(shard);
    if (!groups.get(key)?.push(shard)) groups.set(key, [shard]);
  }
  return [...groups.values()].reduce((best, group) => (group.length > best.length ? group : best))[0];
}

function problemOf(shard: FoundShard, usual: FoundShard): string | undefined {
  const { folder, identity, summary, count } = shard;
  if (identity && identity.formatVersion !== WORK_FORMAT_VERSION)
    return `was mined by treemill ${identity.treemill}, whose shards this release cannot read. Merge with that one.`;
  if (count !== usual.count) return `is one of ${count}, where the others are of ${usual.count}.`;
  const changes = differences(shard, usual);
  if (changes.length > 0)
    return `is from another config or input than shard ${usual.index}/${count}:\n${listed(changes, "    ")}`;
  if (!identity || !summary) return "is not finished. Wait for it, or mine it again with --resume.";
  const short = spoolCutShort(folder, summary);
  return short && `is damaged: ${WORK_FOLDER}/${short} is cut short. Copy it again, or mine it again with --resume.`;
}

function differences({ folder, identity, summary }: FoundShard, usual: FoundShard): string[] {
  if (!identity || !usual.identity) return [];
  const changes = changedSetup(usual.identity, identity, HERE_AND_THERE);
  if (identity.listing !== usual.identity.listing) {
    const [there, here] = [usual.folder, folder].map((path) => readListing(join(path, WORK_FOLDER)));
    return changes.concat(changedFiles(there, here, HERE_AND_THERE));
  }
  if (changes.length > 0 || !summary || !usual.summary) return changes;
  if (summary.plan.digest !== usual.summary.plan.digest) return ["a table or an archive has other content here"];
  return changedParsers(usual.summary.mined.parsers, summary.mined.parsers, HERE_AND_THERE);
}

/** `shards` are in the order of their numbers. */
function repeated(shards: readonly FoundShard[]): string[] {
  return shards.flatMap(({ index, count, folder }, at) => {
    const before = shards[at - 1];
    if (before?.index !== index) return [];
    const places =
      realpathSync(before.folder) === realpathSync(folder)
        ? `${folder} is named twice`
        : `${before.folder} and ${folder}`;
    return `Shard ${index}/${count} is repeated: ${places}.`;
  });
}

function missing(shards: readonly FoundShard[], count: number): string[] {
  const present = new Set(shards.map(({ index }) => index));
  const runs: number[][] = [];
  for (let index = 0; index < count; index++) {
    if (present.has(index)) continue;
    if (runs.at(-1)?.at(-1) === index - 1) runs.at(-1)?.push(index);
    else runs.push([index]);
  }
  const spell = (run: readonly number[]): string[] =>
    run.length > 4 ? [`${run[0]}/${count} to ${run.at(-1)}/${count}`] : run.map((index) => `${index}/${count}`);
  if (runs.length === 0) return [];
  const names = runs.flatMap(spell).join(", ");
  return [runs.flat().length === 1 ? `Shard ${names} is missing.` : `Shards ${names} are missing.`];
}
