// GNU time gives the peak memory of the largest process alone, and a run with an adapter has several. Linux only.
import { readdirSync, readFileSync } from "node:fs";

const MILLISECONDS_BETWEEN_LOOKS = 200;

function read(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    // The process has just ended.
    return "";
  }
}

function descendants(root: number): number[] {
  const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
  const parents = pids.map((pid) => Number(/\) \S (\d+)/.exec(read(`/proc/${pid}/stat`))?.[1]));
  const found = [root];
  for (const ancestor of found) found.push(...pids.filter((_, at) => parents[at] === ancestor));
  return found;
}

/** Returns a function that stops watching, and gives the greatest sum of the live processes' peaks, in megabytes. */
export function watchMemory(root: number): () => number {
  let peak = 0;
  const timer = setInterval(() => {
    const peaks = descendants(root).map((pid) => Number(/VmHWM:\s+(\d+)/.exec(read(`/proc/${pid}/status`))?.[1] ?? 0));
    peak = Math.max(peak, (peaks.reduce((sum, kibibytes) => sum + kibibytes, 0) * 1024) / 1e6);
  }, MILLISECONDS_BETWEEN_LOOKS);
  return () => {
    clearInterval(timer);
    return peak;
  };
}
