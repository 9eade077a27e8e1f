import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../src/core/package.js";
import type { Manifest } from "../src/dataset/manifest.js";
import { watchMemory } from "../src/runtime/memory-watch.js";

export const scratch = mkdtempSync(join(tmpdir(), "treemill-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export interface Usage {
  /** Seconds. */
  readonly wall: number;
  /** Seconds of user and system time, over all threads and children. */
  readonly cpu: number;
  /** Peak resident megabytes, over all its processes. */
  readonly memory: number;
}

export const treemill = [process.execPath, join(packageRoot, "bin", "treemill.js")];

export const stdoutFile = join(scratch, "stdout");

/** Runs a whole process under GNU time. Its standard output is left in `stdoutFile`. */
export async function measure(command: readonly string[], env: Readonly<Record<string, string>> = {}): Promise<Usage> {
  const report = join(scratch, "time");
  const stderrFile = join(scratch, "stderr");
  const outputs = [openSync(stdoutFile, "w"), openSync(stderrFile, "w")];
  const child = spawn("time", ["-f", "%e %U %S %M", "-o", report, ...command], {
    stdio: ["ignore", ...outputs],
    // With this set, Node parses a bundle of certificates at start-up, which no program here needs.
    env: { ...process.env, ...env, NODE_EXTRA_CA_CERTS: undefined },
  });
  for (const output of outputs) closeSync(output);
  if (child.pid === undefined) throw new Error('The benchmark needs GNU time (Debian\'s package "time").');
  const memory = watchMemory(child.pid);
  await once(child, "exit");
  const summedMemory = memory.stop();
  if (child.exitCode !== 0)
    throw new Error(`${command.join(" ")} failed:\n${readFileSync(stderrFile, "utf8").slice(-2000)}`);
  const [wall, user, system, kibibytes] = readFileSync(report, "utf8").split(" ").map(Number);
  return { wall, cpu: user + system, memory: Math.max((kibibytes * 1024) / 1e6, summedMemory) };
}

export const datasetFolder = join(scratch, "dataset");

export interface Mined extends Usage {
  readonly manifest: Manifest;
}

/** By default on 2 threads. */
export function miningCommand(input: string, settings: readonly string[], output: string): string[] {
  const flags = ["numOfThreads=2", ...settings].flatMap((setting) => ["--set", setting]);
  return [...treemill, "mine", input, "-o", output, "--json", ...flags];
}

/** Runs the real command, start-up included. The dataset is left in `datasetFolder`. */
export async function measureMining(input: string, settings: readonly string[]): Promise<Mined> {
  rmSync(datasetFolder, { recursive: true, force: true });
  const usage = await measure(miningCommand(input, settings, datasetFolder));
  return { ...usage, manifest: JSON.parse(readFileSync(stdoutFile, "utf8")) as Manifest };
}

/** One after another, since measurements must not overlap. */
export async function repeat<Result>(count: number, run: (index: number) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  while (results.length < count) results.push(await run(results.length));
  return results;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((one, other) => one - other);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function medianUsage(runs: readonly Usage[]): Usage {
  const of = (key: keyof Usage): number => median(runs.map((run) => run[key]));
  return { wall: of("wall"), cpu: of("cpu"), memory: of("memory") };
}
