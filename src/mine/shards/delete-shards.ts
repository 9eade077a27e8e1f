// Shards are deleted only once their dataset is safe on disk, and a merge that is stopped meanwhile can go on.
import { existsSync } from "node:fs";
import { open } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { expandSeries, MANIFEST_FILE, readManifest, type Manifest } from "../../dataset/manifest.js";
import { openDataset } from "../../dataset/open-dataset.js";
import { removeIfEmpty } from "../../runtime/output/moves.js";
import { Output } from "../../runtime/output/output.js";
import { UNFINISHED_FOLDER } from "../../runtime/output/paths.js";
import { readJson, writeJson } from "../../runtime/output/whole-file.js";
import { hashOf } from "../../runtime/hash.js";
import { WORK_FOLDER } from "../resume/identity.js";
import type { Written } from "../write-dataset.js";
import type { FoundShard } from "./find-shards.js";
import { clearShard, SHARD, shardNamed } from "./shard-files.js";

/** Written into every shard before any is deleted. It holds a digest of the dataset. */
const markOf = (shard: FoundShard): string => join(shard.folder, WORK_FOLDER, "merged.json");

/** The dataset's manifest, if an earlier merge wrote it and was stopped while it deleted these shards. */
export function mergedBefore(
  paths: readonly string[],
  shards: readonly FoundShard[],
  outputDir: string,
): Manifest | undefined {
  if (paths.some((path) => !existsSync(path) && !shardNamed(basename(resolve(path))))) return undefined;
  if (!existsSync(join(outputDir, MANIFEST_FILE)) || existsSync(join(outputDir, UNFINISHED_FOLDER))) return undefined;
  const manifest = readManifest(outputDir);
  const isMerged = (shard: FoundShard): boolean =>
    !shard.identity || readJson(markOf(shard)) === hashOf(manifest.checksums);
  return shards.every(isMerged) ? manifest : undefined;
}

export async function deleteShards(
  shards: readonly FoundShard[],
  outputDir: string,
  { manifest, wasFinished }: Written,
): Promise<void> {
  const dataset = openDataset(outputDir);
  if (shards.length === 0) return;
  if (wasFinished) await dataset.verify();
  for (const file of [...Object.keys(manifest.checksums).flatMap(expandSeries), MANIFEST_FILE]) {
    const handle = await open(join(outputDir, file), "r+");
    await handle.sync().finally(() => handle.close());
  }
  for (const shard of shards) if (shard.identity) writeJson(markOf(shard), hashOf(manifest.checksums));
  for (const shard of shards) {
    await Output.folder(shard.folder, SHARD, { inputs: [], force: true }).hold(() => clearShard(shard.folder));
    removeIfEmpty(shard.folder);
  }
}
