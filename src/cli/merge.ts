import type { Command } from "commander";
import { openProgress } from "./progress.js";
import { addRunFlags, printDataset, startRun, type RunFlags } from "./run-flags.js";

interface MergeFlags extends RunFlags {
  readonly output: string;
  readonly deleteShards?: boolean;
}

const HELP = `
The dataset is byte for byte that of one plain run. Neither the config nor the input is read again.

Example:
  for i in 0 1 2; do treemill mine config.yaml --shard $i/3 -o shards; done
  treemill merge shards -o out`;

export function addMerge(program: Command): void {
  const command = program
    .command("merge")
    .description("join the shards of `mine --shard` into one dataset")
    .argument("<shards...>", "the shards' folders, or folders that hold them")
    .requiredOption("-o, --output <folder>", "the folder for the dataset")
    .option("--delete-shards", "remove the shards once the dataset is whole");
  addRunFlags(command).addHelpText("after", HELP).action(run);
}

async function run(paths: string[], flags: MergeFlags): Promise<void> {
  const { merge } = await import("../mine/shards/merge.js");
  const progress = await openProgress();
  const options = { ...startRun(`the dataset in ${flags.output}`, flags, progress), deleteShards: flags.deleteShards };
  printDataset(await merge(paths, flags.output, options).finally(progress.stop), flags);
}
