import type { Resources, SlurmSettings } from "../../runtime/slurm/resources.js";

/** The `slurm` section of a mining config. Its resources are each shard's. */
export interface MiningSlurm extends Omit<SlurmSettings, "gpus"> {
  /** By default 8. */
  readonly shards?: number;
  /** What differs for the merge job. */
  readonly merge?: Omit<Resources, "gpus">;
}

/** The `slurm` section of a study. Its resources are each training run's. */
export interface StudySlurm extends SlurmSettings {
  /** What differs for the jobs that mine and write the report. They get no GPU. */
  readonly mining?: Omit<Resources, "gpus">;
}
