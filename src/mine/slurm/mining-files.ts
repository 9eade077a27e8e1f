// What a mining run under Slurm keeps in its output folder, and what that says of how far it is.
import { existsSync, readdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import { MANIFEST_FILE } from "../../dataset/manifest.js";
import { openDataset } from "../../dataset/open-dataset.js";
import type { Skipped } from "../../dataset/metadata.js";
import { UNFINISHED_FOLDER } from "../../runtime/output/paths.js";
import { replaceFile } from "../../runtime/replace-file.js";
import { JobFolder } from "../../runtime/slurm/job-folder.js";
import type { Role } from "../../runtime/slurm/job.js";
import type { MineResult } from "../mine.js";
import { readSummary, shardFolder, shardNamed, shardStatus, spoolCutShort } from "../shards/shard-files.js";
import type { Shard } from "../shards/shard.js";
import type { Leftovers } from "../../inputs/source.js";

const ORDERS_FILE = "mining.json";
const SKIPPED_SHOWN = 3;

// A shard that has mined every byte has yet to be marked as finished.
const NEARLY = 0.99;

/** What the submitting host saw of the input, for the summary. */
export type InputSummary = Pick<MineResult, "noun" | "otherFiles" | "excluded">;

export interface Orders extends InputSummary {
  readonly shards: number;
  /** Only after `force`: when the manifest that is to be replaced was written, or 0 if there was none. */
  readonly replaces?: number;
}

export class MiningFiles extends JobFolder {
  readonly configFile = this.file("config.yaml");
  readonly unfinished = join(this.outputDir, UNFINISHED_FOLDER);

  orders(): Orders | undefined {
    return this.read(ORDERS_FILE);
  }

  async giveOrders(orders: Orders, config: unknown): Promise<void> {
    const text = stringify(config, { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN", lineWidth: 0 });
    // The reader of configs may take a bare no-break space for a plain one.
    await replaceFile(this.configFile, text.replaceAll("\u00a0", "\\_"));
    await this.write(ORDERS_FILE, orders);
  }

  /** Those that have begun, of any count. */
  shards(): (Shard & { readonly folder: string })[] {
    return (existsSync(this.path) ? readdirSync(this.path) : []).flatMap((name) => {
      const shard = shardNamed(name);
      return shard ? { ...shard, folder: this.file(name) } : [];
    });
  }

  /** Those that are finished, but damaged or older than a file of the input. */
  shardsToCheck({ newest }: Leftovers): ReturnType<MiningFiles["shards"]> {
    return this.shards().filter(({ folder }) => {
      const summary = readSummary(folder);
      return summary && (summary.newest?.modifiedAt !== newest?.modifiedAt || spoolCutShort(folder, summary));
    });
  }

  async removeShards(): Promise<void> {
    for (const { folder } of this.shards()) await rm(folder, { recursive: true, force: true });
  }

  /** 0 if the output folder has no dataset. */
  manifestTime(): number {
    return statSync(join(this.outputDir, MANIFEST_FILE), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  }

  /** A dataset that waits to be replaced does not count. */
  hasDataset(): boolean {
    return ![0, this.orders()?.replaces].includes(this.manifestTime()) && !existsSync(this.unfinished);
  }

  shareOf(role: Role, shard: Shard): number {
    if (role === "merge") return Number(this.hasDataset());
    const { state, progress } = shardStatus(shardFolder(this.path, shard));
    if (state === "finished" || (state === "missing" && this.hasDataset())) return 1;
    return progress ? Math.min(NEARLY, progress.bytes / (progress.totalBytes || 1)) : 0;
  }

  async written(): Promise<Pick<MineResult, "manifest" | "firstSkipped">> {
    const dataset = openDataset(this.outputDir);
    const firstSkipped: Skipped[] = [];
    for await (const skipped of dataset.skipped()) if (firstSkipped.push(skipped) === SKIPPED_SHOWN) break;
    return { manifest: dataset.manifest, firstSkipped };
  }
}
