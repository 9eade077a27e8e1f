import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Manifest } from "../src/dataset/manifest.js";
import { watchMemory } from "../src/runtime/memory-watch.js";
import { datasetFolder, measure, miningCommand, stdoutFile, type Mined } from "./measure.js";

const MILLISECONDS_BETWEEN_LOOKS = 50;
const TICKS_A_SECOND = 100;
// More than a lock or a journal gains in a resumed run's start, and about what one batch writes.
const MARGIN_BYTES = 1e6;

/**
 * Kills a run once it has written `bytes`, and resumes it. `recovery` is the time from the second start until the folder
 * is larger than it was at the kill, so it includes the work that is repeated. `wall` is the rest of both runs.
 */
export async function measureInterrupted(
  input: string,
  settings: readonly string[],
  bytes: number,
): Promise<Mined & { readonly recovery: number }> {
  rmSync(datasetFolder, { recursive: true, force: true });
  const command = [...miningCommand(input, settings, datasetFolder), "--resume"];
  const child = spawn(command[0], command.slice(1), { stdio: "ignore" });
  const memory = watchMemory(child.pid as number);
  const exit = once(child, "exit");
  const killedAfter = await secondsUntil(bytes, exit);
  memory.sample();
  const cpu = cpuSeconds(child.pid as number);
  child.kill("SIGKILL");
  await exit;
  const firstMemory = memory.stop();

  const bytesAtKill = bytesIn(datasetFolder);
  const resumed = measure(command);
  const recovery = await secondsUntil(bytesAtKill + MARGIN_BYTES, resumed);
  const rest = await resumed;
  return {
    wall: killedAfter + rest.wall - recovery,
    cpu: cpu + rest.cpu,
    memory: Math.max(firstMemory, rest.memory),
    recovery,
    manifest: JSON.parse(readFileSync(stdoutFile, "utf8")) as Manifest,
  };
}

async function secondsUntil(bytes: number, end: Promise<unknown>): Promise<number> {
  const start = performance.now();
  const ended = end.then(() => true);
  while (bytesIn(datasetFolder) < bytes) {
    const hasEnded = await Promise.race([ended, setTimeout(MILLISECONDS_BETWEEN_LOOKS, false)]);
    if (hasEnded && bytesIn(datasetFolder) < bytes) throw new Error(`The run ended before it wrote ${bytes} bytes.`);
  }
  return (performance.now() - start) / 1000;
}

/** User and system time, which are fields 14 and 15 in proc(5). */
function cpuSeconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
    .replace(/^.*\) /s, "")
    .split(" ");
  return (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND;
}

/** Nothing while the folder is missing, or while its files are being moved. */
export function bytesIn(folder: string): number {
  try {
    const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
    return names.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return 0;
    throw error;
  }
}
