// Lets every worker close its parsers before the pool is destroyed. Simply stopping a
// worker has two faults. Its child processes are killed but never waited for, so they stay as zombies. And if it is
// loading a grammar's C++ binding just then, the whole process aborts.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { BroadcastChannel } from "node:worker_threads";

// How long to wait for a worker that is still busy with a file when the run fails.
const PATIENCE_MILLISECONDS = 1500;

export interface Shutdown {
  readonly channel: string;
  /** Shared: how many workers have yet to close. */
  readonly open: Int32Array;
  /** Shared: 1 once it has begun. */
  readonly begun: Int32Array;
}

export function createShutdown(): Shutdown {
  const shared = (): Int32Array => new Int32Array(new SharedArrayBuffer(4));
  return { channel: randomUUID(), open: shared(), begun: shared() };
}

/** Called in a worker, to have `close` run when the shutdown begins. */
export function atShutdown(shutdown: Shutdown, close: () => Promise<void>): void {
  const { channel, open } = shutdown;
  const broadcast = new BroadcastChannel(channel);
  Atomics.add(open, 0, 1);
  const leave = (): void => {
    broadcast.close();
    void close().finally(() => Atomics.sub(open, 0, 1));
  };
  if (hasBegun(shutdown)) leave();
  else broadcast.onmessage = leave;
}

/** Once it has, a worker must open no parser. */
export function hasBegun({ begun }: Shutdown): boolean {
  return Atomics.load(begun, 0) === 1;
}

/** Called on the main thread. It resolves when every worker has closed, or the time is up. */
export async function shutDown({ channel, open, begun }: Shutdown): Promise<void> {
  Atomics.store(begun, 0, 1);
  const broadcast = new BroadcastChannel(channel);
  broadcast.postMessage(null);
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  while (Atomics.load(open, 0) > 0 && performance.now() < deadline) await sleep(2);
  broadcast.close();
}
