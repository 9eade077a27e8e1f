// What the environment says about GPUs.
import { Cluster } from "../../runtime/slurm/cluster.js";
import { asksForGpus } from "../../runtime/slurm/resources.js";

const NONE = "none";

const setting = (): string | undefined => process.env.TREEMILL_GPU || undefined;

/** Whether the user has chosen the CPU, even where a GPU was asked for. */
export function wantsCpu(): boolean {
  return setting() === NONE;
}

/** A part of the name of the WebGPU adapter to take. */
export function wantedAdapter(): string | undefined {
  return wantsCpu() ? undefined : setting();
}

let jobAskedForGpus: Promise<boolean> | undefined;

/**
 * Whether this process is in a Slurm job that asked for GPUs, which would be wasted if it ran on the CPU. It may have to
 * ask Slurm, so call it last in a condition.
 */
export async function mustUseGpu(): Promise<boolean> {
  const { SLURM_GPUS_ON_NODE, SLURM_JOB_GPUS, SLURM_STEP_GPUS, SLURM_JOB_ID } = process.env;
  // The last two list ids, so "0" is a GPU.
  if (wantsCpu() || !(Number(SLURM_GPUS_ON_NODE) > 0 || SLURM_JOB_GPUS || SLURM_STEP_GPUS)) return false;
  if (!SLURM_JOB_ID) return true;
  // An exclusive job gets the node's GPUs unasked, and the same variables. In a container there may be no squeue.
  return (jobAskedForGpus ??= new Cluster().requestedGres(SLURM_JOB_ID).then(
    (gres) => asksForGpus({ options: { gres } }),
    () => true,
  ));
}

/** Ends each refusal to run on the CPU. */
export const CPU_ON_PURPOSE = `To run on the CPU all the same, set TREEMILL_GPU=${NONE}.`;

/** Hides the cards from CUDA while `start` runs, if the user has chosen the CPU. Later child processes see them. */
export async function withWantedCards<Result>(start: () => Promise<Result>): Promise<Result> {
  if (!wantsCpu()) return start();
  const visible = process.env.CUDA_VISIBLE_DEVICES;
  process.env.CUDA_VISIBLE_DEVICES = "-1";
  try {
    return await start();
  } finally {
    if (visible === undefined) delete process.env.CUDA_VISIBLE_DEVICES;
    else process.env.CUDA_VISIBLE_DEVICES = visible;
  }
}
