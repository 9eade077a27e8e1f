import { existsSync } from "node:fs";
import { join } from "node:path";
import { DamagedRun } from "../../runtime/output/resume.js";
import type { AdamMoments } from "../nn/adam.js";
import type { WeightValues } from "../nn/weight-specs.js";
import { MODEL_FILES, readModelFile, readWeights } from "../saved/model-files.js";
import { encodeTensors, readTensors, type Shapes } from "../saved/tensor-file.js";
import type { EpochRecord } from "./events.js";

/** Where a run stands. With the weights and Adam's moments, it decides all that follows. */
export interface RunState {
  readonly history: EpochRecord[];
  steps: number;
  /** These three are of the epoch under way. */
  batches: number;
  lossSum: number;
  seconds: number;
}

export function newRunState(): RunState {
  return { history: [], steps: 0, batches: 0, lossSum: 0, seconds: 0 };
}

export function noCheckpoint(folder: string): DamagedRun {
  return new DamagedRun(`${folder} has no ${MODEL_FILES.checkpoint} to go on from. Pass --force to start anew.`);
}

/** All that a run needs to go on exactly as if it had never stopped. */
export interface TrainingCheckpoint {
  readonly weights: WeightValues;
  readonly moments: AdamMoments;
  readonly state: RunState;
}

const PARTS = ["weights", "first", "second"] as const;

export function encodeCheckpoint(shapes: Shapes, { weights, moments, state }: TrainingCheckpoint): Uint8Array[] {
  const parts = { weights, ...moments };
  const values = new Map(PARTS.flatMap((part) => [...parts[part]].map(([name, own]) => [`${part}/${name}`, own])));
  return encodeTensors(checkpointShapes(shapes), values, state);
}

/** Undefined where the run had saved no step yet. */
export async function readCheckpoint(folder: string, shapes: Shapes): Promise<TrainingCheckpoint | undefined> {
  const file = MODEL_FILES.checkpoint;
  if (!existsSync(join(folder, file))) {
    if ((await readWeights(folder, shapes)).notes.steps === 0) return undefined;
    throw noCheckpoint(folder);
  }
  const { values, notes } = await readModelFile(folder, file, (path) =>
    readTensors<RunState>(path, checkpointShapes(shapes)),
  );
  const [weights, first, second] = PARTS.map(
    (part) => new Map(Object.keys(shapes).map((name) => [name, values.get(`${part}/${name}`) as Float32Array])),
  );
  return { weights, moments: { first, second }, state: notes };
}

function checkpointShapes(shapes: Shapes): Shapes {
  return Object.fromEntries(
    PARTS.flatMap((part) => Object.entries(shapes).map(([name, shape]) => [`${part}/${name}`, shape])),
  );
}
