import { TreemillError } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import { plotCurves } from "../../report/curves.js";
import type { TrainingConfig } from "../config.js";
import { GREEDY } from "../heads/head.js";
import type { TrainingContext } from "../model-kind.js";
import type { NetworkSpec } from "../network-spec.js";
import { Network } from "../network.js";
import { Adam } from "../nn/adam.js";
import { MODEL_FILES, type ModelCard } from "../saved/model-files.js";
import { encodeTensors } from "../saved/tensor-file.js";
import { decidingMetric, fitsInMemory } from "../scoring.js";
import { BatchPool } from "./batch-pool.js";
import { encodeCheckpoint, type TrainingCheckpoint, type RunState } from "./checkpoint.js";
import type { EpochRecord } from "./events.js";
import { bestOf, isOver, learningRateOf } from "./schedule.js";
import { scoreValidation, type ValidationScores } from "./validation.js";

interface TrainerSetup extends TrainingContext {
  readonly spec: NetworkSpec;
  readonly card: ModelCard;
  readonly backend: string;
}

// On a tiny dataset, a plot takes longer than an epoch.
const MILLISECONDS_BETWEEN_PLOTS = 5000;

/** The training loop of every network. Weights are saved only after they have given a finite loss. */
export class Trainer {
  private readonly config: TrainingConfig;
  private readonly state: RunState;
  private readonly network: Network;
  private readonly adam: Adam;
  private readonly pool: BatchPool;
  private readonly classWeights: ReadonlyMap<string, number>;
  private plottedAt = -Infinity;
  private savedAt = performance.now();

  constructor(
    private readonly setup: TrainerSetup,
    start: Omit<TrainingCheckpoint, "moments"> & Partial<TrainingCheckpoint>,
  ) {
    this.config = setup.config;
    this.state = start.state;
    this.network = new Network(setup.spec, start.weights);
    this.adam = new Adam(this.network.weights, start.moments);
    this.pool = new BatchPool(setup.spec, setup.data);
    this.classWeights = new Map(Object.entries(setup.card.classWeights));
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
      this.adam.dispose();
      this.network.dispose();
    }
  }

  private async runEpoch(epoch: number): Promise<void> {
    const { config, state } = this;
    const { data, backend, events } = this.setup;
    const learningRate = learningRateOf(epoch, data.train.lines.length, config);
    await this.learn(epoch, learningRate);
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
      learningRate,
      seconds: state.seconds + (performance.now() - validationStart) / 1000,
      samplesPerSecond: data.train.lines.length / state.seconds,
      backend,
    };
    state.history.push(record);
    Object.assign(state, { batches: 0, lossSum: 0, seconds: 0 });
    await this.save();
    await this.writeLog(performance.now() - this.plottedAt > MILLISECONDS_BETWEEN_PLOTS);
    events.onEpoch?.(record);
  }

  private async learn(epoch: number, learningRate: number): Promise<void> {
    const { config, state } = this;
    const { data, events } = this.setup;
    const order = new Random(config.seed, `order ${epoch}`).shuffle(data.train.lines.slice());
    let done = Math.min(order.length, state.batches * config.batchSize);
    let lapStart = performance.now();
    events.onProgress?.({ phase: "train", epoch, done, total: order.length });
    for await (const batch of this.pool.batches("train", order.subarray(done), epoch)) {
      const dropout = new Random(config.seed, `dropout ${state.steps}`);
      await this.network.differentiate(batch, this.weightOf, dropout, async (loss, gradients) => {
        const { norm } = gradients;
        if (!Number.isFinite(loss + norm)) throw this.diverged(`in step ${state.batches + 1} of epoch ${epoch}`);
        await this.saveIfDue();
        const scale = Math.min(1, (config.clipNorm ?? Infinity) / norm);
        this.adam.apply(gradients, ++state.steps, learningRate, scale);
        state.batches++;
        state.lossSum += loss * batch.labels.length;
      });
      done += batch.labels.length;
      state.seconds += (performance.now() - lapStart) / 1000;
      lapStart = performance.now();
      events.onProgress?.({ phase: "train", epoch, done, total: order.length, loss: state.lossSum / done });
    }
  }

  private async validate(epoch: number): Promise<ValidationScores & Pick<EpochRecord, "valLoss">> {
    const { data, card, events } = this.setup;
    const { classes } = this.setup.spec;
    const [references, predictions]: string[][] = [[], []];
    const probabilities: Float32Array[] = [];
    let [lossSum, weightSum] = [0, 0];
    events.onProgress?.({ phase: "validate", epoch, done: 0, total: data.val.lines.length });
    for await (const batch of this.pool.batches("val", data.val.lines, epoch)) {
      const answers = await this.network.run(batch, { search: GREEDY, withLikelihood: true });
      for (const { label, ranking, logProbability = null } of answers) {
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
    const scores = scoreValidation(card, { references, predictions, classes, probabilities });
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
    const [weights, moments] = [await this.network.weights.values(), await this.adam.moments()];
    const checkpoint = encodeCheckpoint(spec.weights, { weights, moments, state: this.state });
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
    await output.update(MODEL_FILES.weights, encodeTensors(spec.weights, await this.network.weights.values(), notes));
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
