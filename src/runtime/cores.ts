import { availableParallelism } from "node:os";

/** The cores to plan for. Under Slurm a job may see the whole node, and only the environment gives its share. */
export function usableCores(): number {
  const wanted = Math.floor(Number(process.env.TREEMILL_THREADS));
  if (wanted >= 1) return wanted;
  const granted = Number(process.env.SLURM_CPUS_PER_TASK ?? process.env.SLURM_CPUS_ON_NODE);
  return Math.min(availableParallelism(), granted >= 1 ? granted : Infinity);
}
