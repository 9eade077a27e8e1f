// The program that `runTask` starts.
import { once } from "node:events";
import { messageOf } from "../core/errors.js";
import type { TaskEvents } from "./events.js";
import type { StepTask, TaskMessage } from "./run-task.js";

const MILLISECONDS_BETWEEN_REPORTS = 200;

let lastReportAt = -Infinity;
const onProgress: TaskEvents["onProgress"] = (...progress) => {
  if (performance.now() - lastReportAt < MILLISECONDS_BETWEEN_REPORTS) return;
  lastReportAt = performance.now();
  process.send?.({ progress } satisfies TaskMessage);
};

async function perform(task: StepTask): Promise<TaskMessage> {
  if (task.kind === "mine") {
    const { mineToSpool } = await import("./mining-task.js");
    return { result: await mineToSpool(task, { onProgress }) };
  }
  if (task.kind === "backend") {
    const { openBackend } = await import("../models/backends/registry.js");
    return { result: (await openBackend(task.backend)).description };
  }
  // Those just die of the signal. Training saves a checkpoint first, and may get it twice: from Slurm and its parent.
  const stop = new AbortController();
  process.on("SIGTERM", () => stop.abort());
  if (task.kind === "time") {
    const { timeRun } = await import("./timing-task.js");
    return { result: await timeRun(task, stop.signal) };
  }
  const { trainAndScore } = await import("./training-task.js");
  return { result: await trainAndScore(task, { onProgress, signal: stop.signal }) };
}

const [task] = (await once(process, "message")) as [StepTask];
const outcome = await perform(task).catch((error: unknown): TaskMessage => ({ failure: messageOf(error) }));
process.send?.(outcome, () => process.exit());
