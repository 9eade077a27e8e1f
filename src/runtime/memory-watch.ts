// The system gives the peak memory of one process, and a run with an adapter has several. Only Linux shows them all.
import { existsSync, readdirSync, readFileSync } from "node:fs";

const MILLISECONDS_BETWEEN_SAMPLES = 200;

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

export interface MemoryWatch {
  /** Measures now, as just before a child ends, in addition to the regular samples. */
  readonly sample: () => void;
  /** The greatest sum of the live processes' peaks, in megabytes. It is 0 where there is no /proc. */
  readonly stop: () => number;
}

export function watchMemory(root: number): MemoryWatch {
  let peak = 0;
  const sample = (): void => {
    if (!existsSync("/proc/self/status")) return;
    const peaks = descendants(root).map((pid) => Number(/VmHWM:\s+(\d+)/.exec(read(`/proc/${pid}/status`))?.[1] ?? 0));
    peak = Math.max(peak, (peaks.reduce((sum, kibibytes) => sum + kibibytes, 0) * 1024) / 1e6);
  };
  const timer = setInterval(sample, MILLISECONDS_BETWEEN_SAMPLES).unref();
  return {
    sample,
    stop() {
      clearInterval(timer);
      return peak;
    },
  };
}
