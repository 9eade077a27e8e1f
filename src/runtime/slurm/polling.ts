import { setTimeout as sleep } from "node:timers/promises";

// Polls are spaced out, since the controller serves every user. By default it remembers a job for five minutes, so
// no job's end is missed.
const [LEAST_PAUSE, MOST_PAUSE] = [1000, 30_000];
const PAUSE_PER_WAIT = 0.1;

// NFS may take a minute to show a file that another host has made.
const MILLISECONDS_FOR_FILES = 120_000;

/** Sleeps for a tenth of the time since `startTime`, within limits. */
export function pause(startTime: number, signal: AbortSignal | undefined): Promise<void> {
  const milliseconds = Math.min(MOST_PAUSE, Math.max(LEAST_PAUSE, (performance.now() - startTime) * PAUSE_PER_WAIT));
  return sleep(milliseconds, undefined, { signal });
}

/** Polls `read` for files that another host has just written. Undefined if they do not show in time. */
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
