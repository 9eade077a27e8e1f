import { setTimeout as sleep } from "node:timers/promises";

// The controller serves every user. It remembers a job for five minutes by default, so no end is missed.
const [LEAST_PAUSE, MOST_PAUSE] = [1000, 30_000];
const PAUSE_PER_WAIT = 0.1;

// NFS may take a minute to show a file that another host has made.
const MILLISECONDS_FOR_FILES = 120_000;

/** Waits the longer, the longer it is since `startTime`. */
export function pause(startTime: number, signal: AbortSignal | undefined): Promise<void> {
  const milliseconds = Math.min(MOST_PAUSE, Math.max(LEAST_PAUSE, (performance.now() - startTime) * PAUSE_PER_WAIT));
  return sleep(milliseconds, undefined, { signal });
}

/** What `read` finds in files that another host has just written, or undefined if they do not show in time. */
export async function eventually<Found>(
  read: () => Found | undefined | Promise<Found | undefined>,
  signal: AbortSignal | undefined,
): Promise<Found | undefined> {
  const startTime = performance.now();
  for (; performance.now() - startTime < MILLISECONDS_FOR_FILES; await pause(startTime, signal)) {
    const found = await read();
    if (found !== undefined) return found;
  }
  return undefined;
}
