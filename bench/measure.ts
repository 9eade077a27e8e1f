import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../src/core/package.js";
import type { Manifest } from "../src/dataset/manifest.js";

export const scratch = mkdtempSync(join(tmpdir(), "treemill-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export interface Usage {
  /** Seconds. */
  readonly wall: number;
  /** Seconds of user and system time, over all threads and children. */
  readonly cpu: number;
  /** Peak resident megabytes. */
  readonly memory: number;
}

export const stdoutFile = join(scratch, "stdout");

/** Runs a whole process under GNU time. Its standard output is left in `stdoutFile`. */
export function measure(command: readonly string[]): Usage {
  const report = join(scratch, "time");
  const stdout = openSync(stdoutFile, "w");
  const { error, status, stderr } = spawnSync("time", ["-f", "%e %U %S %M", "-o", report, ...command], {
    stdio: ["ignore", stdout, "pipe"],
    // With this set, Node parses a bundle of certificates at start-up, which no program here needs.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  closeSync(stdout);
  if (error) throw new Error(`The benchmark needs GNU time (Debian's package "time"): ${error.message}`);
  if (status !== 0) throw new Error(`${command.join(" ")} failed:\n${stderr.slice(-2000)}`);
  const [wall, user, system, kibibytes] = readFileSync(report, "utf8").split(" ").map(Number);
  return { wall, cpu: user + system, memory: (kibibytes * 1024) / 1e6 };
}

export const datasetFolder = join(scratch, "dataset");

/** Runs the real command on 2 threads, start-up included. The dataset is left in `datasetFolder`. */
export function measureMining(input: string, settings: readonly string[]): Usage & { readonly manifest: Manifest } {
  rmSync(datasetFolder, { recursive: true, force: true });
  const flags = ["-o", datasetFolder, "--threads", "2", "--json", ...settings.flatMap((setting) => ["--set", setting])];
  const usage = measure([process.execPath, join(packageRoot, "bin", "treemill.js"), "mine", input, ...flags]);
  return { ...usage, manifest: JSON.parse(readFileSync(stdoutFile, "utf8")) as Manifest };
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((one, other) => one - other);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function medianUsage(runs: readonly Usage[]): Usage {
  const of = (key: keyof Usage): number => median(runs.map((run) => run[key]));
  return { wall: of("wall"), cpu: of("cpu"), memory: of("memory") };
}
