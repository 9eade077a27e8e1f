import { Worker } from "node:worker_threads";

export const BEAT_MILLISECONDS = 2000;

// On a thread, since the main one may be busy for minutes, as in the search for copies.
const SCRIPT = `
  const { utimesSync } = require("node:fs");
  const { file, milliseconds } = require("node:worker_threads").workerData;
  const beat = () => {
    try {
      utimesSync(file, new Date(), new Date());
    } catch {}
  };
  beat();
  setInterval(beat, milliseconds);
`;

/** Touches a file every few seconds, until the function that it returns is called. A short run never starts the thread. */
export function startHeartbeat(file: string): () => void {
  let worker: Worker | undefined;
  const timer = setTimeout(() => {
    worker = new Worker(SCRIPT, {
      eval: true,
      execArgv: [],
      workerData: { file, milliseconds: BEAT_MILLISECONDS },
      resourceLimits: { maxYoungGenerationSizeMb: 1 },
    });
    // Without a heartbeat, a run on another machine may take over, which this one then notices.
    worker.on("error", () => undefined).unref();
  }, BEAT_MILLISECONDS).unref();
  return () => {
    clearTimeout(timer);
    void worker?.terminate();
  };
}
