import { readManifest } from "../../dataset/manifest.js";
import { ChangedRun } from "../../runtime/output/resume.js";
import type { JobLayout } from "../../runtime/slurm/job-layout.js";
import type { Config } from "../settings/types.js";
import { holdsThisRun } from "../resume/begin-run.js";
import { THEN_AND_NOW } from "../resume/changes.js";
import { changedSinceDataset, identityOf, readIdentity } from "../resume/identity.js";
import type { Listing } from "../resume/listing.js";
import { isMerged, readPlan, startedShards, unfinishedFolder } from "./job-files.js";

/**
 * Throws a UsageError unless what the output folder holds has this config, input and number of shards.
 * Otherwise a job would wait in the queue only to refuse.
 */
export function checkEarlierWork(layout: JobLayout, config: Config, listing: Listing, shardCount: number): void {
  const { outputDir } = config;
  const identity = identityOf(config, listing.digest);
  if (isMerged(layout)) {
    const manifest = readManifest(outputDir);
    const changes = changedSinceDataset(manifest, identity);
    if (manifest.input?.listing !== listing.digest) changes.push("the input has other files now");
    if (changes.length > 0) throw new ChangedRun(outputDir, changes);
    return;
  }
  const isReplacing = readPlan(layout)?.replaces !== undefined;
  const unfinished = isReplacing ? undefined : readIdentity(unfinishedFolder(layout));
  if (unfinished && unfinished.shards === undefined)
    throw new ChangedRun(outputDir, ["it holds a run of `treemill mine` without Slurm, which --resume goes on with"]);

  for (const { folder, ...shard } of startedShards(layout)) {
    // Other shards would be other parts of the input, so none could be kept.
    if (shard.count !== shardCount)
      throw new ChangedRun(outputDir, [`slurm.shards ${THEN_AND_NOW(String(shard.count), String(shardCount))}`]);
    holdsThisRun(folder, outputDir, { identity: { ...identity, shard }, listing });
  }
}
