// Lets every worker close its parsers before the pool is destroyed, which piscina has no hook for. A child whose worker
// is simply stopped is still killed, but then nothing waits for it, and it stays a zombie of a long-lived host.
// And a worker that is stopped while it loads a grammar's C++ binding aborts the whole process.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { BroadcastChannel } from "node:worker_threads";

// A worker that is busy with a file when the run fails is not waited for any longer.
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

/** In a worker. */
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

/** From then on, a worker must open no parser. */
export function hasBegun({ begun }: Shutdown): boolean {
  return Atomics.load(begun, 0) === 1;
}

/** On the main thread. */
export async function shutDown({ channel, open, begun }: Shutdown): Promise<void> {
  Atomics.store(begun, 0, 1);
  const broadcast = new BroadcastChannel(channel);
  broadcast.postMessage(null);
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  while (Atomics.load(open, 0) > 0 && performance.now() < deadline) await sleep(2);
  broadcast.close();
}
