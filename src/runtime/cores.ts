import { availableParallelism } from "node:os";

/** The cores to plan for. A Slurm that binds no cores lets a job see the whole node, and only says what its share is. */
export function usableCores(): number {
  const granted = Number(process.env.SLURM_CPUS_PER_TASK ?? process.env.SLURM_CPUS_ON_NODE);
  return Math.min(availableParallelism(), granted >= 1 ? granted : Infinity);
}
