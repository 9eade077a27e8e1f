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
 * For work that blocks its thread, and stops itself after some seconds by the clock. When it times out it runs again,
 * until those further runs have used processor time for half the limit. The first run's time proves nothing, since it
 * includes that of other threads. On a busy machine each further run gets twice as long.
 */
export async function despitePauses<Result>(
  seconds: number,
  work: (seconds: number) => Promise<Result>,
  isTimeout: (error: unknown) => boolean,
): Promise<Result> {
  let first: { error: unknown; usage: NodeJS.CpuUsage } | undefined;
  for (let allowed = seconds; ;) {
    try {
      return await work(allowed);
    } catch (error) {
      if (!isTimeout(error)) throw error;
      if (first) {
        const { user, system } = process.cpuUsage(first.usage);
        if ((user + system) / 1e6 >= seconds / 2) throw first.error;
        allowed *= 2;
      }
      first ??= { error, usage: process.cpuUsage() };
    }
  }
}
