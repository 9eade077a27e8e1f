// A time limit counts only the time for which the process runs. The clock goes on while a job is suspended or a laptop
// sleeps, and neither is the fault of the work at hand. So a limit is reached by signs of life, and never by the clock.

const TICK_MILLISECONDS = 100;

/** Like `setTimeout`, for a thread that waits. A pause of any length costs one tick. Returns how to cancel it. */
export function afterRunningFor(seconds: number, callback: () => void): () => void {
  let ticks = Math.ceil((seconds * 1000) / TICK_MILLISECONDS);
  const timer = setInterval(() => {
    // After a pause, what came in meanwhile is read before the next tick.
    if (ticks-- > 0) return;
    clearInterval(timer);
    callback();
  }, TICK_MILLISECONDS);
  return () => clearInterval(timer);
}

/**
 * For work that blocks its thread, and stops itself by the clock. It is run again when it times out, until those
 * further runs have used processor time for half the limit. The first proves nothing: other threads use that time too.
 */
export async function despitePauses<Result>(
  seconds: number,
  work: () => Promise<Result>,
  isTimeout: (error: unknown) => boolean,
): Promise<Result> {
  for (let since: NodeJS.CpuUsage | undefined; ; since ??= process.cpuUsage()) {
    try {
      return await work();
    } catch (error) {
      const { user, system } = process.cpuUsage(since);
      if (!isTimeout(error) || (since && user + system >= (seconds / 2) * 1e6)) throw error;
    }
  }
}
