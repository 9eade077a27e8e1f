// Each mining and training step runs in its own process, so that its memory is measured alone and a crash ends only it.
import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { TreemillError } from "../core/errors.js";
import { packageRoot } from "../core/package.js";
import { HAS_GROUPS, Reaper } from "../runtime/reaper.js";
import type { TaskEvents } from "./events.js";
import type { MiningResult, MiningTask } from "./mining-task.js";
import type { Timing, TimingTask } from "./timing-task.js";
import type { TrainingResult, TrainingTask } from "./training-task.js";

const STDERR_KEPT = 2000;

/** Starts a backend, and nothing else. */
interface BackendTask {
  readonly kind: "backend";
  readonly backend: string;
}

export type StepTask = BackendTask | MiningTask | TimingTask | TrainingTask;

interface Results {
  readonly backend: string;
  readonly mine: MiningResult;
  readonly time: Timing;
  readonly train: TrainingResult;
}

export type TaskMessage =
  | { readonly progress: Parameters<TaskEvents["onProgress"]> }
  | { readonly result: Results[keyof Results] }
  | { readonly failure: string };

/** Throws a TreemillError if the task fails or its process dies. */
export async function runTask<Given extends StepTask>(
  task: Given,
  { onProgress, signal }: TaskEvents,
  environment: NodeJS.ProcessEnv = {},
): Promise<Results[Given["kind"]]> {
  signal?.throwIfAborted();
  const reaper = new Reaper();
  const child = fork(join(packageRoot, "dist", "study-step.js"), {
    detached: HAS_GROUPS,
    env: { ...environment, ...process.env },
    execArgv: [],
    serialization: "advanced",
    // What a plugin prints is a message, not the command's result.
    stdio: ["ignore", 2, "pipe", "ipc"],
  });
  reaper.watch(child.pid);
  const stop = (): void => void child.kill("SIGTERM");
  signal?.addEventListener("abort", stop);
  let outcome: TaskMessage | undefined;
  let stderrTail = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    process.stderr.write(text);
    stderrTail = (stderrTail + text).slice(-STDERR_KEPT);
  });
  child.on("message", (message: TaskMessage) => {
    if ("progress" in message) onProgress(...message.progress);
    else outcome = message;
  });
  // Sending fails if the child has died. That is reported below, by how it ended.
  child.send(task, () => undefined);
  try {
    const [code, signalName] = (await once(child, "close")) as [number | null, string | null];
    if (outcome && "result" in outcome) return outcome.result as never;
    signal?.throwIfAborted();
    if (outcome && "failure" in outcome) throw new TreemillError(outcome.failure);
    const hint = signalName === "SIGKILL" ? ", as happens when memory runs out" : "";
    const ending = signalName ? `was killed by ${signalName}${hint}` : `ended with status ${code}`;
    throw new TreemillError(`Its process ${ending}.\n${stderrTail}`.trim());
  } finally {
    signal?.removeEventListener("abort", stop);
    reaper.watch(undefined);
    await reaper.close();
  }
}
