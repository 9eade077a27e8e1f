import { TreemillError } from "../../core/errors.js";
import { piecesOf, startedAhead } from "../../core/pieces.js";
import { Random } from "../../core/random.js";
import { plotCurves } from "../../report/curves.js";
import { samplesATask, type Backend } from "../backends/registry.js";
import type { TrainingConfig } from "../config.js";
import { GREEDY } from "../heads/head.js";
import type { TrainingContext } from "../model-kind.js";
import type { Minibatch, NetworkSpec } from "../network-spec.js";
import { zeroMoments, type AdamMoments } from "../nn/adam.js";
import { denseOf, zeroValues, type WeightValues } from "../nn/weight-specs.js";
import type { PredictorOutput } from "../predictor.js";
import { MODEL_FILES, type ModelCard } from "../saved/model-files.js";
import { encodeTensors } from "../saved/tensor-file.js";
import { decidingMetric, fitsInMemory } from "../scoring.js";
import { scoreValidation, type ValidationScores } from "./validation.js";
import { NetworkPool } from "../threads/network-pool.js";
import { encodeCheckpoint, type TrainingCheckpoint, type RunState } from "./checkpoint.js";
import type { EpochRecord } from "./events.js";
import { dealParts, partCount, threadCount } from "./parts.js";
import { bestOf, isOver, Schedule } from "./schedule.js";

interface TrainerSetup extends TrainingContext {
  readonly spec: NetworkSpec;
  readonly card: ModelCard;
  readonly backend: Backend;
}

// On a tiny dataset, a plot takes longer than an epoch.
const MILLISECONDS_BETWEEN_PLOTS = 5000;
const BATCHES_AHEAD = 2;

/** The training loop of every network. Weights are saved only after they have given a finite loss. */
export class Trainer {
  private readonly config: TrainingConfig;
  private readonly state: RunState;
  private readonly weights: WeightValues;
  private readonly moments: AdamMoments;
  private readonly schedule: Schedule;
  private readonly pool: NetworkPool;
  private readonly classWeights: ReadonlyMap<string, number>;
  private plottedAt = -Infinity;
  private savedAt = performance.now();

  constructor(
    private readonly setup: TrainerSetup,
    start: Omit<TrainingCheckpoint, "moments"> & Partial<TrainingCheckpoint>,
  ) {
    const { config, spec, data, card, backend } = setup;
    this.config = config;
    this.state = start.state;
    this.weights = start.weights;
    this.moments = start.moments ?? zeroMoments(spec.weights);
    this.schedule = new Schedule(data.train.lines.length, config);
    this.classWeights = new Map(Object.entries(card.classWeights));
    const training = {
      files: { train: data.train.file, val: data.val.file },
      classWeights: this.classWeights,
      moments: this.moments,
      gradients: Array.from({ length: partCount(backend.name, config) }, () => zeroValues(denseOf(spec.weights))),
    };
    const shared = { backend: backend.name, weights: this.weights, training };
    this.pool = new NetworkPool(spec, shared, threadCount(backend.name, config));
  }

  async run(): Promise<readonly EpochRecord[]> {
    const { history } = this.state;
    try {
      // A kill may have come between a checkpoint and its weights.
      if (history.length > 0) await this.keepIfBest();
      while (!isOver(history, this.config)) await this.runEpoch(history.length + 1);
      await this.writeLog(true);
      return history;
    } finally {
      await this.pool.close();
    }
  }

  private async runEpoch(epoch: number): Promise<void> {
    const { state } = this;
    const { data, backend, events } = this.setup;
    await this.learn(epoch);
    const validationStart = performance.now();
    const { valLoss, metrics, score, verdict } = await this.validate(epoch);

    const trainLoss = state.lossSum / data.train.lines.length;
    const best = bestOf(state.history);
    const record: EpochRecord = {
      epoch,
      trainLoss,
      valLoss,
      metrics,
      score,
      verdict,
      isBest:
        !best ||
        score > best.score ||
        (score === best.score && (valLoss ?? trainLoss) < (best.valLoss ?? best.trainLoss ?? Infinity)),
      learningRate: this.schedule.highestIn(epoch),
      seconds: state.seconds + (performance.now() - validationStart) / 1000,
      samplesPerSecond: data.train.lines.length / state.seconds,
      backend: backend.description,
    };
    state.history.push(record);
    Object.assign(state, { batches: 0, lossSum: 0, seconds: 0 });
    await this.save();
    await this.writeLog(performance.now() - this.plottedAt > MILLISECONDS_BETWEEN_PLOTS);
    events.onEpoch?.(record);
  }

  private async learn(epoch: number): Promise<void> {
    const { config, state, pool } = this;
    const { data, events, backend } = this.setup;
    const order = new Random(config.seed, `order ${epoch}`).shuffle(data.train.lines.slice());
    let done = Math.min(order.length, state.batches * config.batchSize);
    let lapStart = performance.now();
    events.onProgress?.({ phase: "train", epoch, done, total: order.length });
    const count = partCount(backend.name, config);
    const batches = startedAhead(
      piecesOf(order.subarray(done), config.batchSize),
      BATCHES_AHEAD * pool.threads,
      (batch) => ({
        size: batch.length,
        parts: dealParts(batch, data.train.file, count).map((lines) =>
          pool.start("pack", { set: "train", lines, epoch }),
        ),
      }),
    );
    for (const { size, parts } of batches) {
      await this.step(parts, size, epoch);
      done += size;
      state.seconds += (performance.now() - lapStart) / 1000;
      lapStart = performance.now();
      events.onProgress?.({ phase: "train", epoch, done, total: order.length, loss: state.lossSum / done });
    }
  }

  private async step(parts: readonly Promise<Minibatch>[], batchSize: number, epoch: number): Promise<void> {
    const { state, pool } = this;
    const step = state.steps + 1;
    const results = await Promise.all(
      parts.map(async (packed, part) => pool.start("differentiate", { batch: await packed, part, batchSize, step })),
    );
    const check = (value: number): void => {
      if (!Number.isFinite(value)) throw this.diverged(`in step ${state.batches + 1} of epoch ${epoch}`);
    };
    const loss = results.reduce((sum, result) => sum + result.loss, 0);
    check(loss);
    await this.saveIfDue();
    const { clipNorm, weightDecay } = this.config;
    const options = { step, learningRate: this.schedule.rateAt(step), clipNorm, weightDecay };
    check(await pool.start("update", { parts: parts.length, rows: results.flatMap(({ rows }) => rows), options }));
    state.steps++;
    state.batches++;
    state.lossSum += loss * batchSize;
  }

  private async validate(epoch: number): Promise<ValidationScores & Pick<EpochRecord, "valLoss">> {
    const { data, card, events, backend } = this.setup;
    const { classes } = this.setup.spec;
    const [references, predictions]: string[][] = [[], []];
    const probabilities: Float32Array[] = [];
    let [lossSum, weightSum] = [0, 0];
    events.onProgress?.({ phase: "validate", epoch, done: 0, total: data.val.lines.length });
    const { pool } = this;
    const request = { search: GREEDY, withLikelihood: true };
    const answer = async (lines: Int32Array): Promise<PredictorOutput[]> =>
      pool.start("run", { batch: await pool.start("pack", { set: "val", lines, epoch }), request });
    for (const answers of startedAhead(
      piecesOf(data.val.lines, samplesATask(backend.name)),
      2 * pool.threads,
      answer,
    )) {
      for (const { label, ranking, logProbability = null } of await answers) {
        const best = ranking?.candidates[0];
        if (!best || !Number.isFinite(best.score + (logProbability ?? 0))) throw this.diverged(`after epoch ${epoch}`);
        references.push(label);
        predictions.push(best.prediction);
        if (fitsInMemory(data.val.lines.length, classes)) probabilities.push(ranking.probabilities as Float32Array);
        if (logProbability === null) continue;
        lossSum -= this.weightOf(label) * logProbability;
        weightSum += this.weightOf(label);
      }
      await this.saveIfDue();
      events.onProgress?.({ phase: "validate", epoch, done: references.length, total: data.val.lines.length });
    }
    const scores = await scoreValidation(card, data.val, { references, predictions, classes, probabilities });
    return { valLoss: weightSum > 0 ? lossSum / weightSum : null, ...scores };
  }

  private readonly weightOf = (label: string): number => this.classWeights.get(label) ?? 1;

  private async saveIfDue(): Promise<void> {
    const { signal } = this.setup.events;
    if (signal?.aborted || performance.now() - this.savedAt >= this.config.checkpointMinutes * 60_000)
      await this.save();
    signal?.throwIfAborted();
  }

  private async save(): Promise<void> {
    const { output, spec } = this.setup;
    const { weights, moments, state } = this;
    await this.pool.download();
    const checkpoint = encodeCheckpoint(spec.weights, { weights, moments, state });
    await output.update(MODEL_FILES.checkpoint, checkpoint);
    await this.keepIfBest();
    this.savedAt = performance.now();
  }

  /** Saves the weights as the model's if their epoch was the best. Before any epoch has ended, the latest count as best. */
  private async keepIfBest(): Promise<void> {
    const { history, batches, steps } = this.state;
    const { output, spec } = this.setup;
    const last = history.at(-1);
    if (last && !(last.isBest && batches === 0)) return;
    const notes = { epoch: history.length, steps, metrics: last?.metrics ?? null };
    await output.update(MODEL_FILES.weights, encodeTensors(spec.weights, this.weights, notes));
  }

  private async writeLog(withPlot: boolean): Promise<void> {
    const { history } = this.state;
    const { output, card } = this.setup;
    await output.update(MODEL_FILES.log, history.map((record) => `${JSON.stringify(record)}\n`).join(""));
    if (!withPlot) return;
    this.plottedAt = performance.now();
    const plot = await plotCurves(history, { title: this.config.name, metricName: decidingMetric(card) });
    await output.update(MODEL_FILES.curves, plot);
  }

  private diverged(when: string): TreemillError {
    const best = bestOf(this.state.history);
    const kept = best ? `those of epoch ${best.epoch}` : "from before the first epoch had ended";
    return new TreemillError(
      `The loss is not finite ${when}, so training stopped. ${this.setup.output.path} keeps the last good weights, ${kept}. Go on with --resume and a learningRate below ${this.config.learningRate}.`,
    );
  }
}
