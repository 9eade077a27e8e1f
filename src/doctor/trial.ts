// A short training on each backend. The samples are the functions of treemill's own source.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../core/errors.js";
import { packageRoot } from "../core/package.js";
import { mine } from "../mine/mine.js";
import { isInstalled, type BackendChoice } from "../models/backends/registry.js";
import { train } from "../models/training/train.js";
import { compareBackends, MEASURES, TOLERANCES, type Differences } from "./agreement.js";

export interface Trial {
  readonly backend: BackendChoice;
  readonly model: string;
  /** The backend on the CPU that it was compared with. Null where there is no other. */
  readonly reference: BackendChoice | null;
  readonly differences: Differences | null;
  readonly samplesPerSecond: number | null;
  /** Null where all is well. */
  readonly problem: string | null;
}

// Between them, they use every kernel.
const MODELS = ["transformer", "code2seq", "treelstm"];
const CHECKED_BATCH = 8;
// The first step compiles, and is not timed.
const LEAST_STEPS = 2;
const ENOUGH_SECONDS = 2;

export async function* tryBackends(backends: readonly BackendChoice[]): AsyncGenerator<Trial> {
  const scratch = await mkdtemp(join(tmpdir(), "treemill-doctor-"));
  try {
    const dataset = join(scratch, "dataset");
    await mine({
      inputDir: join(packageRoot, "src"),
      outputDir: dataset,
      split: "auto",
      compressBeforeSaving: true,
      storage: [{ name: "code2seq", maxPathContextsPerEntity: 200 }, "json AST"],
    });
    for (const backend of backends) {
      for (const model of MODELS) yield await tryModel(backend, model, dataset, join(scratch, `${backend}-${model}`));
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function tryModel(backend: BackendChoice, model: string, dataset: string, folder: string): Promise<Trial> {
  const reference = (["native", "wasm"] as const).find((name) => name !== backend && isInstalled(name)) ?? null;
  try {
    const samplesPerSecond = await timeSteps(backend, model, dataset, folder);
    const differences = reference && (await compareBackends(folder, dataset, [backend, reference], CHECKED_BATCH));
    // A difference that is not a number is wrong too.
    const wrong = MEASURES.find((key) => differences && !(differences[key] <= TOLERANCES[key]));
    const problem = wrong ? `Its ${wrong} differ by ${differences?.[wrong].toExponential(0)}.` : null;
    return { backend, model, reference, differences, samplesPerSecond, problem };
  } catch (error) {
    return { backend, model, reference, differences: null, samplesPerSecond: null, problem: messageOf(error) };
  }
}

/** Stops within the first epoch, or at its end. */
async function timeSteps(backend: BackendChoice, model: string, dataset: string, folder: string): Promise<number> {
  const [stopper, laps]: [AbortController, { done: number; seconds: number }[]] = [new AbortController(), []];
  await train(
    dataset,
    folder,
    { model, backend, size: "small", epochs: 1 },
    {
      signal: stopper.signal,
      onProgress({ phase, done, total }) {
        if (phase !== "train" || done === 0) return;
        const seconds = performance.now() / 1000;
        laps.push({ done, seconds });
        if (done === total || (laps.length >= LEAST_STEPS && seconds - laps[0].seconds > ENOUGH_SECONDS))
          stopper.abort();
      },
    },
  ).catch((error: unknown) => {
    if (error !== stopper.signal.reason) throw error;
  });
  const [first, last] = [laps[0], laps[laps.length - 1]];
  return (last.done - first.done) / (last.seconds - first.seconds);
}
