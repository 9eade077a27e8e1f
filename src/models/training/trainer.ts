import { TreemillError } from "../../core/errors.js";
import { piecesOf } from "../../core/pieces.js";
import { Random } from "../../core/random.js";
import { plotCurves } from "../../report/curves.js";
import type { TrainingConfig } from "../config.js";
import type { TrainingContext, TrainingOutcome } from "../model-kind.js";
import { isSearch } from "../model.js";
import type { PredictorOutput } from "../predictor.js";
import { MODEL_FILES, type ModelCard } from "../saved/model-files.js";
import { decidingMetric, fitsInMemory } from "../scoring.js";
import type { RunState } from "./checkpoint.js";
import type { EpochRecord } from "./events.js";
import { NotFinite, type Learner } from "./learner.js";
import { bestOf, isOver, Schedule } from "./schedule.js";
import { scoreSearchValidation, scoreValidation, type ValidationScores } from "./validation.js";

interface TrainerSetup extends TrainingContext {
  readonly card: ModelCard;
}

type Validated = ValidationScores & Pick<EpochRecord, "valLoss">;

// On a tiny dataset, a plot takes longer than an epoch.
const MILLISECONDS_BETWEEN_PLOTS = 5000;

/** The training loop of every model that takes steps: their order and rates, validation, the log and the saves. */
export class Trainer {
  private readonly config: TrainingConfig;
  private readonly schedule: Schedule;
  private readonly classWeights: ReadonlyMap<string, number>;
  private plottedAt = -Infinity;
  private savedAt = performance.now();

  constructor(
    private readonly setup: TrainerSetup,
    private readonly learner: Learner,
    private readonly state: RunState,
  ) {
    this.config = setup.config;
    this.schedule = new Schedule(setup.data.train.lines.length, setup.config);
    this.classWeights = new Map(Object.entries(setup.card.classWeights));
  }

  async run(): Promise<Pick<TrainingOutcome, "history" | "newEpochs" | "stoppedEarly">> {
    const { history } = this.state;
    const epochsBefore = history.length;
    // A kill may have come between a checkpoint and its weights.
    if (history.length > 0) await this.keepIfBest();
    while (!isOver(history, this.config)) await this.runEpoch(history.length + 1);
    await this.writeLog(true);
    return { history, newEpochs: history.length - epochsBefore, stoppedEarly: history.length < this.config.epochs };
  }

  private async runEpoch(epoch: number): Promise<void> {
    const { state } = this;
    const { data, events } = this.setup;
    await this.learn(epoch).catch(this.ifDiverged(() => `in step ${state.batches + 1} of epoch ${epoch}`));
    const validationStart = performance.now();
    const { valLoss, metrics, score, verdict } = await this.validate(epoch).catch(
      this.ifDiverged(() => `after epoch ${epoch}`),
    );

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
      backend: this.learner.device,
    };
    state.history.push(record);
    Object.assign(state, { batches: 0, lossSum: 0, seconds: 0 });
    await this.save();
    await this.writeLog(performance.now() - this.plottedAt > MILLISECONDS_BETWEEN_PLOTS);
    events.onEpoch?.(record);
  }

  private async learn(epoch: number): Promise<void> {
    const { config, state } = this;
    const { data, events } = this.setup;
    const order = new Random(config.seed, `order ${epoch}`).shuffle(data.train.lines.slice());
    let done = Math.min(order.length, state.batches * config.batchSize);
    let lapStart = performance.now();
    events.onProgress?.({ phase: "train", epoch, done, total: order.length });
    for (const step of this.learner.steps(piecesOf(order.subarray(done), config.batchSize), epoch)) {
      const loss = await step.take(state.steps + 1, this.schedule.rateAt(state.steps + 1), () => this.saveIfDue());
      state.steps++;
      state.batches++;
      state.lossSum += loss * step.size;
      done += step.size;
      state.seconds += (performance.now() - lapStart) / 1000;
      lapStart = performance.now();
      events.onProgress?.({ phase: "train", epoch, done, total: order.length, loss: state.lossSum / done });
    }
  }

  private async *validationOutputs(epoch: number): AsyncGenerator<PredictorOutput> {
    const { data, events } = this.setup;
    let done = 0;
    events.onProgress?.({ phase: "validate", epoch, done, total: data.val.lines.length });
    for (const pending of this.learner.validation(epoch)) {
      const outputs = await pending;
      yield* outputs;
      await this.saveIfDue();
      events.onProgress?.({ phase: "validate", epoch, done: (done += outputs.length), total: data.val.lines.length });
    }
  }

  private async validate(epoch: number): Promise<Validated> {
    const { data, card } = this.setup;
    const { classes, embedLabels } = this.learner;
    if (isSearch(this.config.task))
      return scoreSearchValidation(card, this.validationOutputs(epoch), embedLabels, () => this.saveIfDue());
    const [references, predictions]: string[][] = [[], []];
    const probabilities: Float32Array[] = [];
    let [lossSum, weightSum] = [0, 0];
    for await (const { label, ranking, logProbability = null } of this.validationOutputs(epoch)) {
      const best = ranking?.candidates[0];
      if (!best || !Number.isFinite(best.score + (logProbability ?? 0))) throw new NotFinite("A score is not finite.");
      references.push(label);
      predictions.push(best.prediction);
      if (fitsInMemory(data.val.lines.length, classes)) probabilities.push(ranking.probabilities as Float32Array);
      if (logProbability === null) continue;
      lossSum -= this.weightOf(label) * logProbability;
      weightSum += this.weightOf(label);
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
    await this.learner.saveCheckpoint(this.state);
    await this.keepIfBest();
    this.savedAt = performance.now();
  }

  /** Saves the weights as the model's if their epoch was the best. Before any epoch has ended, the latest count as best. */
  private async keepIfBest(): Promise<void> {
    const { history, batches, steps } = this.state;
    const last = history.at(-1);
    if (last && !(last.isBest && batches === 0)) return;
    await this.learner.saveWeights({ epoch: history.length, steps, metrics: last?.metrics ?? null });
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

  private ifDiverged(when: () => string): (error: unknown) => never {
    return (error) => {
      throw error instanceof NotFinite ? this.diverged(when()) : error;
    };
  }

  private diverged(when: string): TreemillError {
    const best = bestOf(this.state.history);
    const kept = best ? `those of epoch ${best.epoch}` : "from before the first epoch had ended";
    return new TreemillError(
      `The loss is not finite ${when}, so training stopped. ${this.setup.output.path} keeps the last good weights, ${kept}. Go on with --resume and a learningRate below ${this.config.learningRate}.`,
    );
  }
}
