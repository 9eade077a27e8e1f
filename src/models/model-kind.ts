import type { OptionShape, Step } from "../core/step.js";
import type { Output } from "../runtime/output/output.js";
import type { TrainingConfig } from "./config.js";
import type { ModelTask } from "./model.js";
import type { PredictorOptions, OpenedPredictor } from "./predictor.js";
import type { ConstantLabels, ModelCard } from "./saved/model-files.js";
import type { TrainingEvents, TrainingStart, EpochRecord } from "./training/events.js";
import type { TrainingData } from "./training/training-data.js";

/** A model as a config and the reference page see it. */
export interface ModelStep<Shape extends OptionShape = OptionShape> extends Step<Shape> {
  /** The storages that it can read, the best first. */
  readonly storages: readonly string[];
  /** Its own defaults, in place of those of the keys that it shares with other models. */
  readonly defaults?: Readonly<Record<string, unknown>>;
  /** The defaults under `size: small`. */
  readonly small: Readonly<Record<string, unknown>>;
  /** Multiplies the default number of epochs, for a model that overfits sooner than the others. */
  readonly relativeEpochs?: number;
}

/** All that differs between kinds of model. A network needs only an `Architecture`, which `networkKind` completes. */
export interface ModelKind<Shape extends OptionShape = OptionShape> extends ModelStep<Shape> {
  readonly tasks: readonly ModelTask[];
  /** The option that `NAME:VALUE` sets. */
  readonly argument?: string;
  /** Whether it takes only a sample's `code`, and not its tokens or tree. */
  readonly readsCode?: boolean;
  /** Whether it can classify two texts together. */
  readonly readsPairs?: boolean;
  /** Whether it may come with code of its own, which `trustRemoteCode` allows. */
  readonly runsCode?: boolean;
  /** Otherwise it trains on all samples where the data has none for validation. */
  readonly needsValidation: boolean;
  /** What it writes beside model.json. `train` refuses to replace any other file. */
  readonly files: readonly string[];
  /** The keys that do nothing under this config, by what has no use for them. Their flags are refused. */
  unusedKeys(config: TrainingConfig): Readonly<Record<string, readonly string[]>>;
  /** Stages and publishes the model's files, with model.json. */
  train(run: TrainingContext): Promise<TrainingOutcome>;
  open(folder: string, card: ModelCard, options: PredictorOptions): Promise<OpenedPredictor>;
}

export interface TrainingContext {
  readonly config: TrainingConfig;
  /** The user did not set `batchSize`, and the run is new. */
  readonly mayGrowBatch: boolean;
  readonly data: TrainingData;
  /** The model's folder, already locked. */
  readonly output: Output;
  /** The card of the run to resume, which had the same data. */
  readonly resumed?: ModelCard;
  /** For the card of a new model. */
  readonly constantLabels?: ConstantLabels;
  readonly events: TrainingEvents;
  readonly trustRemoteCode?: boolean;
}

export interface TrainingOutcome extends TrainingStart {
  readonly history: readonly EpochRecord[];
  /** The epochs that ended in this call. A resumed run that had finished has none. */
  readonly newEpochs: number;
  readonly stoppedEarly: boolean;
}
