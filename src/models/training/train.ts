import { statSync } from "node:fs";
import { UsageError } from "../../core/errors.js";
import type { Locate } from "../../config/checker.js";
import { openBackend } from "../backends/registry.js";
import { NetworkSpec } from "../network-spec.js";
import { noneUnseen } from "../unseen.js";
import { resolveTrainingConfig, type TrainingConfig, type TrainingInput } from "../config.js";
import { countParameters, initialValues } from "../nn/weight-specs.js";
import { retrieval, type RetrievalConfig } from "../retrieval/retrieval.js";
import { trainRetrieval } from "../retrieval/train-retrieval.js";
import { MODEL_FILES, readNetworkSpec, readCard, storageOf, type ModelCard } from "../saved/model-files.js";
import { ModelFolder } from "../saved/model-folder.js";
import { cardFor, checkFitsInMemory } from "./card.js";
import type { TrainingEvents, TrainingStart } from "./events.js";
import { openPairData, type PairFiles } from "./pair-data.js";
import { bestOf, startOfRun, type EpochRecord } from "./run-state.js";
import { forEachSample, survey } from "./survey.js";
import { openTrainingData, type TrainingData } from "./training-data.js";

export interface TrainOptions extends TrainingEvents, PairFiles {
  /** Replace the model in the output folder. */
  readonly force?: boolean;
  /** Go on from the output folder's checkpoint, with its config as the defaults. With no model there, start one. */
  readonly resume?: boolean;
  /** Says where a key of the config was written, for errors. */
  readonly locate?: Locate;
}

export interface TrainResult extends TrainingStart {
  readonly outputDir: string;
  readonly history: readonly EpochRecord[];
  /** The epoch whose weights were kept. */
  readonly best: EpochRecord;
  /** Those that ended in this call. A resumed run that had finished has none. */
  readonly newEpochs: number;
  readonly stoppedEarly: boolean;
  /** Of this call. */
  readonly seconds: number;
}

// Four bytes each for a weight and its two moments.
const BYTES_PER_PARAMETER = 12;

/** Trains a model on a mined dataset or a file of pairs, and saves it in `outputDir` as it goes. */
export async function train(
  dataset: string,
  outputDir: string,
  input: TrainingInput,
  options: TrainOptions = {},
): Promise<TrainResult> {
  const startTime = performance.now();
  if (options.force && options.resume)
    throw new UsageError("Pass --resume to go on, or --force to start anew; not both.");
  const folder = new ModelFolder(outputDir, options);
  const earlier = options.resume && folder.has(MODEL_FILES.card) ? await readCard(outputDir) : undefined;
  if (options.resume && !earlier) options.onWarning?.(`${outputDir} holds no run to resume, so this starts one.`);
  const config = resolveTrainingConfig(input, options.locate, earlier?.config);
  const data = await openData(dataset, config, options);
  if (earlier) checkSameData(earlier, data, outputDir, dataset);
  if (config.name === retrieval.name) {
    await folder.take(options.onWarning);
    const { start, record } = await trainRetrieval(data, config as RetrievalConfig, folder, options).finally(() =>
      folder.release(),
    );
    return {
      ...start,
      outputDir,
      history: [record],
      best: record,
      newEpochs: 1,
      stoppedEarly: false,
      seconds: record.seconds,
    };
  }
  const backend = await openBackend(config.backend, options);

  const { card, spec } = earlier
    ? { card: { ...earlier, config }, spec: await readNetworkSpec(outputDir, { ...earlier, config }) }
    : await design(data, config, options);
  const parameters = countParameters(spec.weights);
  checkFitsInMemory(parameters, BYTES_PER_PARAMETER);
  const unseen = noneUnseen();
  const stopIfAsked = (): void => options.signal?.throwIfAborted();
  await forEachSample(data.val, (sample) => spec.countUnseen(sample, unseen), stopIfAsked);

  await folder.take(options.onWarning);
  try {
    const checkpoint = earlier && (await folder.readCheckpoint(spec.weights));
    const from = checkpoint ?? { weights: initialValues(spec.weights, config.seed), state: startOfRun() };
    if (!checkpoint) {
      folder.clear();
      await folder.write(MODEL_FILES.vocabularies, JSON.stringify(spec.plan.words));
      await folder.writeWeights(spec.weights, from.weights, { epoch: 0, steps: 0, metrics: null });
    }
    await folder.writeCard(card);

    const start: TrainingStart = {
      config,
      backend,
      samples: card.samples,
      parameters,
      vocabularySizes: Object.fromEntries(Object.entries(spec.plan.words).map(([name, { length }]) => [name, length])),
      unseen,
      resumedAfter: checkpoint?.state.steps ?? null,
    };
    options.onStart?.(start);
    const epochsBefore = from.state.history.length;
    const { Trainer } = await import("./trainer.js");
    const history = await new Trainer(
      { spec, card, data, folder, backend: backend.description, events: options },
      from,
    ).run();
    return {
      ...start,
      outputDir,
      history,
      best: bestOf(history) as EpochRecord,
      newEpochs: history.length - epochsBefore,
      stoppedEarly: history.length < config.epochs,
      seconds: (performance.now() - startTime) / 1000,
    };
  } finally {
    folder.release();
  }
}

function checkSameData({ checksums }: ModelCard, data: TrainingData, outputDir: string, dataset: string): void {
  if (checksums.train === data.train.file.sha256 && checksums.val === data.val.file.sha256) return;
  throw new UsageError(
    `${outputDir} was trained on other data than ${dataset} now holds. Pass --force in place of --resume to start anew.`,
  );
}

async function openData(path: string, config: TrainingConfig, files: PairFiles): Promise<TrainingData> {
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return openPairData(path, config, files);
  if ([files.references, files.validation, ...Object.values(files.columns ?? {})].some((given) => given !== undefined))
    throw new UsageError(`--references, --validation and --column go with a file of pairs, which ${path} is not.`);
  return openTrainingData(path, config, files.onWarning);
}

async function design(
  data: TrainingData,
  config: TrainingConfig,
  events: TrainingEvents,
): Promise<{ card: ModelCard; spec: NetworkSpec }> {
  const surveyed = await survey(data.train, config, (done) => {
    events.signal?.throwIfAborted();
    events.onProgress?.({ phase: "survey", epoch: 0, done, total: data.train.lines.length });
  });
  const card = cardFor(data, config, surveyed);
  return { card, spec: new NetworkSpec({ config, storage: storageOf(card), words: surveyed.words }) };
}
