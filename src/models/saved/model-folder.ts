import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { systemMessageOf, UsageError } from "../../core/errors.js";
import { giveUpOwnership, isOwned, takeOwnership } from "../../runtime/output/lock.js";
import { PART_SUFFIX, replaceFile } from "../../runtime/replace-file.js";
import type { AdamMoments } from "../nn/adam.js";
import type { WeightValues } from "../nn/weight-specs.js";
import type { RunState } from "../training/run-state.js";
import { MODEL_FILES, readTensorFile, type ModelCard, type WeightsMetadata } from "./model-files.js";
import { writeTensors, type Shapes } from "./tensor-file.js";

const OWNER_FILE = "treemill-training";

export interface TrainingCheckpoint {
  readonly weights: WeightValues;
  readonly moments: AdamMoments;
  readonly state: RunState;
}

/** The folder that a training run writes. */
export class ModelFolder {
  private readonly ownerFile: string;

  /** Refuses a folder that cannot be used, and changes nothing yet. */
  constructor(
    readonly path: string,
    { force, resume }: { readonly force?: boolean; readonly resume?: boolean },
  ) {
    this.ownerFile = resolve(path, OWNER_FILE);
    if (!existsSync(path)) return;
    if (!statSync(path).isDirectory()) throw new UsageError(`The output, ${path}, is a file. Name a folder.`);
    if (isOwned(this.ownerFile)) throw this.inUse();
    if (force || (resume && this.has(MODEL_FILES.card))) return;
    // A run that was killed as it began has left its owner file, and nothing of worth.
    if (readdirSync(path).length === 0 || (this.has(OWNER_FILE) && !this.has(MODEL_FILES.card))) return;
    throw new UsageError(
      this.has(MODEL_FILES.card)
        ? `${path} holds a model. Pass --resume to go on training it or --force to replace it, or choose another folder.`
        : `The output folder ${path} is not empty. Choose another, or pass --force to write the model there too.`,
    );
  }

  has(file: string): boolean {
    return existsSync(join(this.path, file));
  }

  /** Keeps other runs out until `release`. */
  async take(onNotice?: (message: string) => void): Promise<void> {
    let isTaken: boolean;
    try {
      mkdirSync(this.path, { recursive: true });
      isTaken = await takeOwnership(this.ownerFile, onNotice);
    } catch (error) {
      throw new UsageError(`The output folder ${this.path} cannot be written: ${systemMessageOf(error)}.`);
    }
    if (!isTaken) throw this.inUse();
    for (const file of Object.values(MODEL_FILES)) rmSync(join(this.path, file + PART_SUFFIX), { force: true });
  }

  release(): void {
    giveUpOwnership(this.ownerFile);
  }

  /** model.json is the first, and without it the folder is no model. */
  clear(): void {
    for (const file of Object.values(MODEL_FILES)) rmSync(join(this.path, file), { force: true });
  }

  write(file: string, text: string | readonly string[]): Promise<void> {
    return replaceFile(join(this.path, file), text);
  }

  writeCard(card: ModelCard): Promise<void> {
    return this.write(MODEL_FILES.card, `${JSON.stringify(card, null, 2)}\n`);
  }

  writeWeights(shapes: Shapes, values: WeightValues, notes: WeightsMetadata): Promise<void> {
    return writeTensors(join(this.path, MODEL_FILES.weights), shapes, values, notes);
  }

  writeCheckpoint(shapes: Shapes, { weights, moments, state }: TrainingCheckpoint): Promise<void> {
    const parts = { weights, ...moments };
    const values = new Map(PARTS.flatMap((part) => [...parts[part]].map(([name, own]) => [`${part}/${name}`, own])));
    return writeTensors(join(this.path, MODEL_FILES.checkpoint), checkpointShapes(shapes), values, state);
  }

  /** Undefined where the run had saved no step yet. */
  async readCheckpoint(shapes: Shapes): Promise<TrainingCheckpoint | undefined> {
    if (!this.has(MODEL_FILES.checkpoint)) {
      const { notes } = await readTensorFile<WeightsMetadata>(this.path, MODEL_FILES.weights, shapes);
      if (notes.steps === 0) return undefined;
      throw new UsageError(
        `${this.path} has no ${MODEL_FILES.checkpoint} to go on from. Pass --force in place of --resume to start anew.`,
      );
    }
    const { values, notes } = await readTensorFile<RunState>(
      this.path,
      MODEL_FILES.checkpoint,
      checkpointShapes(shapes),
    );
    const [weights, first, second] = PARTS.map(
      (part) => new Map(Object.keys(shapes).map((name) => [name, values.get(`${part}/${name}`) as Float32Array])),
    );
    return { weights, moments: { first, second }, state: notes };
  }

  private inUse(): UsageError {
    return new UsageError(`Another run is training ${this.path}. Wait for it, stop it, or choose another folder.`);
  }
}

const PARTS = ["weights", "first", "second"] as const;

function checkpointShapes(shapes: Shapes): Shapes {
  return Object.fromEntries(
    PARTS.flatMap((part) => Object.entries(shapes).map(([name, shape]) => [`${part}/${name}`, shape])),
  );
}
