// Slurm's own commands, and what they print.
import { TreemillError } from "../../core/errors.js";
import { runProgram } from "../run-program.js";
import { parseIndices } from "./index-list.js";
import type { Script } from "./script.js";

// Variables that the user or an enclosing job may have set, and that would hide our jobs or change them.
const MISLEADING =
  /^(?:S(?:QUEUE|CANCEL|ACCT)_\w+|SBATCH_(?:ARRAY_INX|WAIT|ERROR)|SLURM_(?:CPUS_PER_TASK|TRES_PER_TASK|GPUS_ON_NODE|(?:JOB|STEP)_GPUS|ARRAY_\w+))$/;

// Every other state, a later version's too, is one that a job passes through.
const END_STATES = new Set(
  "BOOT_FAIL CANCELLED COMPLETED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED REVOKED TIMEOUT".split(" "),
);

/** What Slurm knows of a job, or of one task of an array. */
export interface JobRecord {
  readonly id: string;
  readonly index?: number;
  readonly name: string;
  readonly state: string;
  readonly exitCode: number;
  readonly signal: number;
  /** Why it waits. */
  readonly reason: string;
}

export function hasEnded({ state }: JobRecord): boolean {
  return END_STATES.has(state);
}

export class Cluster {
  /** Without a name, it is the cluster that the user's commands go to. */
  constructor(readonly name?: string) {}

  /** Returns the job's id, and its cluster, which is another one if the script named any. */
  async submit({ file, options }: Script, dependency: string): Promise<{ id: string; cluster: Cluster }> {
    const own = options.filter((option) => !(this.name && /^--clusters?=/.test(option)));
    const after = dependency ? [`--dependency=${dependency}`] : [];
    const { id, cluster } = parseSubmitted(await this.run("sbatch", ["--parsable", ...own, ...after, file]));
    return { id, cluster: new Cluster(cluster ?? this.name) };
  }

  /** The user's jobs of these names, and for some minutes those that have ended. Asking by id fails after that. */
  async queue(names: readonly string[]): Promise<JobRecord[]> {
    const fields = ["ArrayJobID", "ArrayTaskID", "Name", "State", "exit_code", "Reason"];
    const format = `--Format=${fields.map((field) => `${field}:|`).join(",")}`;
    const filters = ["--me", "--all", "--states=all", `--name=${names.join(",")}`];
    return parseRows(await this.run("squeue", ["--noheader", "--array", ...filters, format]));
  }

  /** Jobs that the controller has forgotten, from sacct. Empty on a cluster without accounting. */
  async history(ids: readonly string[]): Promise<JobRecord[]> {
    const args = ["--noheader", "--parsable2", "--allocations", "--format=JobID,JobName,State,ExitCode"];
    const text = await this.run("sacct", [...args, `--jobs=${ids.join(",")}`]).catch(() => "");
    return parseHistory(text);
  }

  /** What a job asked for by `--gres`, `--gpus` and `--gpus-per-*`, as a list with commas. */
  async requestedGres(id: string): Promise<string> {
    const format = `--Format=${["job", "node", "socket", "task"].map((unit) => `tres-per-${unit}:|`).join(",")}`;
    const text = await this.run("squeue", ["--noheader", "--all", `--jobs=${id}`, format]);
    if (!text.includes("|")) throw new TreemillError(`Slurm knows no job ${id}.`);
    return text.split(/[|\s]+/).join(",");
  }

  /** A job's id, or a task's such as `12_3`. Those that have ended are no error. */
  async cancel(ids: readonly string[]): Promise<void> {
    if (ids.length > 0) await this.run("scancel", ["--quiet", ...ids]);
  }

  cancelCommand(ids: readonly string[]): string {
    return ["scancel", ...this.selection(), ...ids].join(" ");
  }

  /** Indices must be below `size`, and an array may have `tasks` of them. */
  async arrayLimits(): Promise<{ size: number; tasks: number }> {
    // If it cannot be asked, sbatch will say so.
    const config = await this.run("scontrol", ["show", "config"]).catch(() => "");
    const limit = (pattern: RegExp): number => Number(pattern.exec(config)?.[1] ?? Infinity);
    return { size: limit(/^MaxArraySize\s*= (\d+)/m), tasks: limit(/^SchedulerParameters.*\bmax_array_tasks=(\d+)/im) };
  }

  private selection(): string[] {
    return this.name ? [`--clusters=${this.name}`] : [];
  }

  private run(program: string, args: readonly string[]): Promise<string> {
    const kept = Object.entries(process.env).filter(([name]) => !MISLEADING.test(name));
    return runProgram(program, [...this.selection(), ...args], {
      // Or a long list of indices is cut short.
      env: { ...Object.fromEntries(kept), SLURM_BITSTR_LEN: "0" },
      ifMissing: "Run this on a host from which Slurm jobs are submitted, or pass --dry-run to see the scripts.",
    });
  }
}

/** `12`, or `12;name` on another cluster. A site's wrapper may print other lines. */
export function parseSubmitted(text: string): { id: string; cluster?: string } {
  const [, id, cluster] = [...text.matchAll(/^(\d+)(?:;(\S+))?\s*$/gm)].at(-1) ?? [];
  if (!id) throw new TreemillError(`sbatch gave no job id, but printed: ${text.trim() || "nothing"}`);
  return { id, cluster };
}

export function parseRows(text: string): JobRecord[] {
  return text.split("\n").flatMap((line) => {
    const [id, indices, name, state, exit, reason = ""] = line.split("|").map((field) => field.trim());
    if (!/^\d+$/.test(id) || !state) return [];
    // Older versions of squeue print the status as wait() gives it.
    const [exitCode, signal] = exit.includes(":")
      ? exit.split(":").map(Number)
      : [Number(exit) >> 8, Number(exit) & 127];
    // sacct adds who cancelled it.
    const row = { id, name, state: state.split(" ")[0], exitCode: signal ? 0 : exitCode, signal, reason };
    return /\d/.test(indices) ? parseIndices(indices).map((index) => ({ ...row, index })) : row;
  });
}

/** sacct joins the job's id and the indices, as in `12_[3-5]`. */
export function parseHistory(text: string): JobRecord[] {
  return parseRows(text.replace(/^(\d+)_?/gm, "$1|"));
}
