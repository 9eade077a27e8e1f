import type { Config } from "../mine/settings/types.js";
import { mineOnSlurm } from "../mine/slurm/mine-on-slurm.js";
import { printDataset, type RunFlags } from "./run-flags.js";
import type { SlurmFlags } from "./slurm-flags.js";
import { followSlurm } from "./slurm.js";

export async function runOnSlurm(config: Config, flags: RunFlags & SlurmFlags, configFile?: string): Promise<void> {
  const { force, resume, checkpointSeconds } = flags;
  const outcome = await followSlurm(
    flags,
    (options) => mineOnSlurm(config, { ...options, force, resume, checkpointSeconds, configFile }),
    ({ manifest }) => manifest.warnings,
  );
  if (outcome) printDataset(outcome.result, flags);
}
