import { availableParallelism } from "node:os";

/** The cores to plan for. Under Slurm a job may see the whole node, and only the environment gives its share. */
export function usableCores(): number {
  const granted = Number(process.env.SLURM_CPUS_PER_TASK ?? process.env.SLURM_CPUS_ON_NODE);
  return Math.min(availableParallelism(), granted >= 1 ? granted : Infinity);
}
