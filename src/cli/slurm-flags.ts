import { Option, type Command } from "commander";
import { refuseFlags } from "./unused-flags.js";

/** The flags of a command that can run under Slurm. */
export interface SlurmFlags {
  readonly executor?: "local" | "slurm";
  readonly dryRun?: boolean;
  readonly detach?: boolean;
  readonly json?: boolean;
  readonly force?: boolean;
  readonly resume?: boolean;
  readonly remine?: readonly string[];
}

export function addSlurmFlags(command: Command): Command {
  const where = `where the work is done; slurm submits jobs as the config's "slurm" section says`;
  return command
    .addOption(new Option("--executor <name>", where).choices(["local", "slurm"]))
    .option("--dry-run", "with --executor slurm: print the job scripts, and change nothing")
    .option("--detach", "with --executor slurm: return once the jobs are submitted");
}

export function usesSlurm(command: Command): boolean {
  const { executor, dryRun } = command.opts<SlurmFlags>();
  if (executor !== "slurm") refuseFlags(command, ["--dry-run", "--detach"], "goes with --executor slurm");
  if (dryRun) refuseFlags(command, ["--detach"], "would do nothing, since --dry-run submits no jobs");
  return executor === "slurm";
}

export function howToGoOn({ force, resume, remine }: SlurmFlags): string {
  return `run the same command${force && !resume ? " without --force" : remine ? " without --remine" : ""}`;
}
