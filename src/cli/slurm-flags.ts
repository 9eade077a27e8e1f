import { Option, type Command } from "commander";
import { UsageError } from "../core/errors.js";

export interface SlurmFlags {
  readonly executor?: "local" | "slurm";
  readonly dryRun?: boolean;
  readonly detach?: boolean;
  readonly json?: boolean;
}

export function addSlurmFlags(command: Command): Command {
  const where = `where the work is done; slurm submits jobs as the config's "slurm" section says`;
  return command
    .addOption(new Option("--executor <name>", where).choices(["local", "slurm"]))
    .option("--dry-run", "with --executor slurm: print the job scripts, and change nothing")
    .option("--detach", "with --executor slurm: return once the jobs are submitted");
}

export function usesSlurm({ executor, dryRun, detach }: SlurmFlags): boolean {
  if (executor !== "slurm" && (dryRun || detach))
    throw new UsageError(`${dryRun ? "--dry-run" : "--detach"} goes with --executor slurm.`);
  if (dryRun && detach) throw new UsageError("--dry-run submits no jobs, so --detach would do nothing.");
  return executor === "slurm";
}

/** The flags that make a command throw away earlier work. */
export interface RestartFlags {
  readonly force?: boolean;
  readonly resume?: boolean;
  readonly remine?: string;
}

export function howToGoOn({ force, resume, remine }: RestartFlags): string {
  return `run the same command${force && !resume ? " without --force" : remine ? " without --remine" : ""}`;
}
