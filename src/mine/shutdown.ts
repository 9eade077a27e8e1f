// Lets every worker close its parsers before the pool is destroyed, which piscina has no hook for. A child whose worker
// is simply stopped is still killed, but then nothing waits for it, and it stays a zombie of a long-lived host.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { BroadcastChannel } from "node:worker_threads";

// A worker that is busy with a file when the run fails is not waited for any longer.
const PATIENCE_MILLISECONDS = 1500;

export interface Shutdown {
  readonly channel: string;
  /** Shared: how many workers have yet to close. */
  readonly open: Int32Array;
}

export function createShutdown(): Shutdown {
  return { channel: randomUUID(), open: new Int32Array(new SharedArrayBuffer(4)) };
}

/** In a worker. */
export function atShutdown({ channel, open }: Shutdown, close: () => Promise<void>): void {
  Atomics.add(open, 0, 1);
  new BroadcastChannel(channel).onmessage = () => void close().finally(() => Atomics.sub(open, 0, 1));
}

/** On the main thread. */
export async function shutDown({ channel, open }: Shutdown): Promise<void> {
  const broadcast = new BroadcastChannel(channel);
  broadcast.postMessage(null);
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  while (Atomics.load(open, 0) > 0 && performance.now() < deadline) await sleep(2);
  broadcast.close();
}
