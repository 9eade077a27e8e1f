import { createReadStream, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { NameTable } from "../../core/name-table.js";
import { piecesOf } from "../../core/pieces.js";
import { Random } from "../../core/random.js";
import type { DecodedSample } from "../../dataset/storage.js";
import { GREEDY } from "../heads/head.js";
import type { TrainingContext } from "../model-kind.js";
import { isSearch } from "../model.js";
import type { PredictorOutput } from "../predictor.js";
import { MODEL_FILES, type ModelCard, type WeightsMetadata } from "../saved/model-files.js";
import type { RunState } from "../training/checkpoint.js";
import type { Learner, TrainingStep } from "../training/learner.js";
import type { SampleReader } from "../training/sample-file.js";
import type { FineTuned } from "./predictor.js";
import { inputOf } from "./texts.js";
import type { Worker, WorkerInput } from "./worker.js";

const SAMPLES_A_REQUEST = 64;

interface LearnerSetup extends TrainingContext {
  readonly card: ModelCard;
  readonly worker: Worker;
  readonly predictor: FineTuned;
  readonly device: string;
  readonly readers: Readonly<Record<"train" | "val", SampleReader>>;
  /** The lines of each class, where the labels are classes. */
  readonly linesByClass: ReadonlyMap<string, readonly number[]>;
  /** Gives a class its one spelling. */
  readonly spell: (label: string) => string;
}

/** A sample as tuning.py takes it. */
export interface WorkerSample {
  readonly input: WorkerInput;
  readonly target: WorkerInput;
  readonly weight: number;
  /** Samples of one group match each other. */
  readonly group: number;
}

/** Feeds transformers' Trainer a batch at a time. */
export class FineTuner implements Learner {
  readonly device: string;
  readonly classes?: readonly string[];
  private readonly classWeights: ReadonlyMap<string, number>;

  constructor(private readonly setup: LearnerSetup) {
    this.device = setup.device;
    this.classes = setup.predictor.classes;
    this.classWeights = new Map(Object.entries(setup.card.classWeights));
  }

  *steps(batches: Iterable<Int32Array>): Iterable<TrainingStep> {
    for (const lines of batches) {
      const take: TrainingStep["take"] = async (step, learningRate, beforeUpdate) => {
        await beforeUpdate();
        const random = new Random(this.setup.config.seed, `step ${step}`);
        const request = { seed: random.below(2 ** 31 - 1), learningRate, samples: this.samplesAt(lines, random) };
        return (await this.setup.worker.ask<{ loss: number }>(request)).loss;
      };
      yield { size: lines.length, take };
    }
  }

  samplesAt(lines: Int32Array, random: Random): WorkerSample[] {
    const { config, predictor, linesByClass } = this.setup;
    const groups = new NameTable();
    return Array.from(lines, (line) => {
      const sample = this.read("train", line);
      const { label } = sample;
      const target =
        config.task === "clone-search"
          ? inputOf(this.read("train", another(line, linesByClass.get(label) ?? [], random)))
          : predictor.textOf(label);
      return { input: inputOf(sample), target, weight: this.classWeights.get(label) ?? 1, group: groups.intern(label) };
    });
  }

  *validation(): Iterable<Promise<PredictorOutput[]>> {
    const { config, data, predictor } = this.setup;
    const request = isSearch(config.task) ? { withVectors: true } : { search: GREEDY, withLikelihood: true };
    for (const lines of piecesOf(data.val.lines, SAMPLES_A_REQUEST)) {
      const samples = Array.from(lines, (line) => this.read("val", line));
      yield predictor.run(samples, request, false);
    }
  }

  readonly embedLabels = (labels: readonly string[]): Promise<Float32Array[]> =>
    this.setup.predictor.embedLabels(labels);

  async saveCheckpoint(state: RunState): Promise<void> {
    const { worker, output } = this.setup;
    const draft = join(output.unfinished, "pretrained-checkpoint");
    await worker.ask({ checkpointTo: draft, notes: state });
    await output.update(MODEL_FILES.checkpoint, createReadStream(draft));
    rmSync(draft);
  }

  saveWeights(notes: WeightsMetadata): Promise<void> {
    const name = MODEL_FILES.pretrainedWeights;
    return this.withDraft(notes, (folder) => this.setup.output.update(name, createReadStream(join(folder, name))));
  }

  /** Stages all that transformers saves of the model and its tokenizer, and returns the files' names. */
  stageFiles(): Promise<string[]> {
    return this.withDraft({ epoch: 0, steps: 0, metrics: null }, async (folder) => {
      const names = readdirSync(folder, { withFileTypes: true }).flatMap((own) => (own.isFile() ? own.name : []));
      for (const name of names) await this.setup.output.stage(name, createReadStream(join(folder, name)));
      return names.sort();
    });
  }

  private async withDraft<Result>(notes: WeightsMetadata, use: (folder: string) => Promise<Result>): Promise<Result> {
    const folder = join(this.setup.output.unfinished, "pretrained");
    try {
      await this.setup.worker.ask({ weightsTo: folder, notes });
      return await use(folder);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  private read(set: "train" | "val", line: number): DecodedSample {
    const sample = this.setup.readers[set].sample(line);
    return { ...sample, label: this.setup.spell(sample.label) };
  }
}

/** One that has no other in its class is matched with itself, which dropout makes differ. */
function another(line: number, lines: readonly number[], random: Random): number {
  if (lines.length < 2) return line;
  const drawn = lines[random.below(lines.length - 1)];
  return drawn === line ? lines[lines.length - 1] : drawn;
}
