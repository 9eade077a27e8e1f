// A few seconds of a run, to tell how long whole runs take.
import { evaluate } from "../evaluate/evaluate.js";
import { loadModel } from "../models/load-model.js";
import type { TrainingProgress, TrainingStart } from "../models/training/events.js";
import { train } from "../models/training/train.js";
import type { TrainingTask } from "./training-task.js";

const [TRAINING_SECONDS, ANSWERING_SECONDS] = [5, 2];

export interface TimingTask extends Omit<TrainingTask, "kind" | "resume"> {
  readonly kind: "time";
}

/** In seconds. */
export interface Timing {
  /** Starting the process, making the vocabularies, and testing. */
  readonly once: number;
  /** With its validation. */
  readonly epoch: number;
  readonly backend?: string;
}

const now = (): number => performance.now() / 1000;

export async function timeRun(task: TimingTask, signal: AbortSignal): Promise<Timing> {
  const stop = new AbortController();
  let start: TrainingStart | undefined;
  const steps: { seconds: number; samples: number }[] = [];
  const epochEnds: number[] = [];
  let [startedAt, lastAt, lastDone] = [0, 0, 0];
  const onProgress = ({ phase, done }: TrainingProgress): void => {
    if (phase !== "train") return;
    if (done > 0) steps.push({ seconds: now() - lastAt, samples: done - lastDone });
    [lastAt, lastDone] = [now(), done];
    startedAt ||= lastAt;
    if (steps.length > 1 && lastAt - startedAt - steps[0].seconds > TRAINING_SECONDS) stop.abort();
  };
  await train(task.dataset, task.folder, task.config, {
    force: true,
    signal: AbortSignal.any([stop.signal, signal]),
    onStart: (own) => (start = own),
    onProgress,
    onEpoch: () => epochEnds.push(now()),
  }).catch((error: unknown) => {
    if (!stop.signal.aborted) throw error;
  });
  signal.throwIfAborted();
  const { samples, backend } = start as TrainingStart;
  const trainedAt = now();
  const { anAnswer, ...test } = await timeTest(task, signal);
  // Retrieval takes no steps, so it has been trained whole.
  if (steps.length === 0) return { once: trainedAt + test.seconds, epoch: 0 };

  // The first steps start threads and compile code, so only the later half counts.
  const later = steps.slice(Math.floor(steps.length / 2));
  const sumOf = (key: "seconds" | "samples"): number => later.reduce((sum, step) => sum + step[key], 0);
  const aSample = sumOf("seconds") / sumOf("samples");
  const middle = Math.floor((epochEnds.length - 1) / 2);
  const epoch =
    epochEnds.length > 1
      ? (epochEnds[epochEnds.length - 1] - epochEnds[middle]) / (epochEnds.length - 1 - middle)
      : aSample * samples.train + anAnswer * samples.val;
  const epochsDone = stop.signal.aborted ? epochEnds.length + lastDone / samples.train : epochEnds.length;
  return { once: Math.max(0, trainedAt - epochsDone * epoch) + test.seconds, epoch, backend: backend?.description };
}

async function timeTest(
  { dataset, folder, config }: TimingTask,
  signal: AbortSignal,
): Promise<{ seconds: number; anAnswer: number }> {
  const startedAt = now();
  const model = await loadModel(folder, { backend: config.backend });
  const stop = new AbortController();
  let [batchAt, answered, anAnswer, left] = [now(), 0, 0, 0];
  const onProgress = ({ done, total = done }: { done: number; total?: number }): void => {
    signal.throwIfAborted();
    // Answers come in batches.
    if (done % (model.inputsAtOnce ?? 1) !== 0 && done < total) return;
    [anAnswer, batchAt, answered, left] = [(now() - batchAt) / (done - answered), now(), done, total - done];
    // The first batch starts the threads.
    if (left > 0 && done > (model.inputsAtOnce ?? 1) && batchAt - startedAt > ANSWERING_SECONDS) stop.abort();
    stop.signal.throwIfAborted();
  };
  await evaluate(model, dataset, { holdout: "test", onProgress })
    .catch((error: unknown) => {
      if (!stop.signal.aborted) throw error;
    })
    .finally(() => model.close());
  return { seconds: now() - startedAt + left * anAnswer, anAnswer };
}
