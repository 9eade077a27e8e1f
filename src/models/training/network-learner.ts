import { piecesOf, startedAhead } from "../../core/pieces.js";
import { samplesATask, type Backend } from "../backends/registry.js";
import { GREEDY } from "../heads/head.js";
import type { TrainingContext } from "../model-kind.js";
import type { Minibatch, NetworkSpec } from "../network-spec.js";
import { zeroMoments, type AdamMoments } from "../nn/adam.js";
import { denseOf, zeroValues, type WeightValues } from "../nn/weight-specs.js";
import type { PredictorOutput } from "../predictor.js";
import { MODEL_FILES, type ModelCard, type WeightsMetadata } from "../saved/model-files.js";
import { encodeTensors } from "../saved/tensor-file.js";
import { NetworkPool } from "../threads/network-pool.js";
import { encodeCheckpoint, type RunState } from "./checkpoint.js";
import { NotFinite, type Learner, type TrainingStep } from "./learner.js";
import { dealParts, partCount, threadCount } from "./parts.js";

interface NetworkSetup extends TrainingContext {
  readonly spec: NetworkSpec;
  readonly card: ModelCard;
  readonly backend: Backend;
}

const BATCHES_AHEAD = 2;

/** Trains a network on its pool of threads. Close it when done. */
export class NetworkLearner implements Learner {
  readonly device: string;
  readonly classes?: readonly string[];
  private readonly pool: NetworkPool;

  constructor(
    private readonly setup: NetworkSetup,
    private readonly weights: WeightValues,
    private readonly moments: AdamMoments = zeroMoments(setup.spec.weights),
  ) {
    const { config, spec, data, card, backend } = setup;
    this.device = backend.description;
    this.classes = spec.classes;
    const training = {
      files: { train: data.train.file, val: data.val.file },
      classWeights: new Map(Object.entries(card.classWeights)),
      moments,
      gradients: Array.from({ length: partCount(backend.name, config) }, () => zeroValues(denseOf(spec.weights))),
    };
    this.pool = new NetworkPool(spec, { backend: backend.name, weights, training }, threadCount(backend.name, config));
  }

  steps(batches: Iterable<Int32Array>, epoch: number): Iterable<TrainingStep> {
    const { config, data, backend } = this.setup;
    const count = partCount(backend.name, config);
    return startedAhead(batches, BATCHES_AHEAD * this.pool.threads, (batch): TrainingStep => {
      const parts = dealParts(batch, data.train.file, count).map((lines) =>
        this.pool.start("pack", { set: "train", lines, epoch }),
      );
      return { size: batch.length, take: (...rest) => this.step(parts, batch.length, ...rest) };
    });
  }

  validation(epoch: number): Iterable<Promise<PredictorOutput[]>> {
    const { pool } = this;
    const { data, backend } = this.setup;
    const request = { search: GREEDY, withLikelihood: true };
    return startedAhead(piecesOf(data.val.lines, samplesATask(backend.name)), 2 * pool.threads, async (lines) =>
      pool.start("run", { batch: await pool.start("pack", { set: "val", lines, epoch }), request }),
    );
  }

  async saveCheckpoint(state: RunState): Promise<void> {
    const { output, spec } = this.setup;
    const { weights, moments } = this;
    await this.pool.download();
    await output.update(MODEL_FILES.checkpoint, encodeCheckpoint(spec.weights, { weights, moments, state }));
  }

  saveWeights(notes: WeightsMetadata): Promise<void> {
    const { output, spec } = this.setup;
    return output.update(MODEL_FILES.weights, encodeTensors(spec.weights, this.weights, notes));
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  /** Weights are saved only after they have given a finite loss. */
  private async step(
    parts: readonly Promise<Minibatch>[],
    batchSize: number,
    ...[step, learningRate, beforeUpdate]: Parameters<TrainingStep["take"]>
  ): Promise<number> {
    const { pool } = this;
    const results = await Promise.all(
      parts.map(async (packed, part) => pool.start("differentiate", { batch: await packed, part, batchSize, step })),
    );
    const loss = results.reduce((sum, result) => sum + result.loss, 0);
    if (!Number.isFinite(loss)) throw new NotFinite("The loss is not finite.");
    await beforeUpdate();
    const { clipNorm, weightDecay } = this.setup.config;
    const options = { step, learningRate, clipNorm, weightDecay };
    const norm = await pool.start("update", {
      parts: parts.length,
      rows: results.flatMap(({ rows }) => rows),
      options,
    });
    if (!Number.isFinite(norm)) throw new NotFinite("The gradient is not finite.");
    return loss;
  }
}
