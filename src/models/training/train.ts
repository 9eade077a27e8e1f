import { totalmem } from "node:os";
import { grouped } from "../../core/counting.js";
import { UsageError } from "../../core/errors.js";
import { ownPackage } from "../../core/package.js";
import type { Locate } from "../../mine/config/checker.js";
import { openBackend } from "../backends/registry.js";
import { Blueprint, noneUnseen } from "../blueprint.js";
import { resolveTrainingConfig, type TrainingConfig, type TrainingInput } from "../config.js";
import { countParameters, initialValues } from "../nn/weight-specs.js";
import { miningOf } from "../saved/mining-match.js";
import {
  FILES,
  MODEL_FORMAT_VERSION,
  readBlueprint,
  readCard,
  sha256Of,
  type ModelCard,
} from "../saved/model-files.js";
import { ModelFolder } from "../saved/model-folder.js";
import type { TrainingEvents, TrainingStart } from "./events.js";
import { bestOf, startOfRun, type EpochRecord } from "./run-state.js";
import { forEachSample, survey } from "./survey.js";
import { openTrainingData, type TrainingData } from "./training-data.js";

export interface TrainOptions extends TrainingEvents {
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

/** Trains a model on a mined dataset, and saves it in `outputDir` as it goes. */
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
  const earlier = options.resume && folder.has(FILES.card) ? await readCard(outputDir) : undefined;
  if (options.resume && !earlier) options.onWarning?.(`${outputDir} holds no run to resume, so this starts one.`);
  const config = resolveTrainingConfig(input, options.locate, earlier?.config);
  const data = await openTrainingData(dataset, config, options.onWarning);
  if (earlier) checkSameData(earlier, data, outputDir, dataset);
  const backend = await openBackend(config.backend, options);

  const { card, blueprint } = earlier
    ? { card: { ...earlier, config }, blueprint: await readBlueprint(outputDir, { ...earlier, config }) }
    : await design(data, config, options);
  const parameters = countParameters(blueprint.weights);
  if (parameters * BYTES_PER_PARAMETER > totalmem()) {
    throw new UsageError(
      `The model's ${grouped(parameters)} parameters do not fit in this machine's memory. Pass --size small, or lower maxWords or maxLabels.`,
    );
  }
  const unseen = noneUnseen();
  const stopIfAsked = (): void => options.signal?.throwIfAborted();
  await forEachSample(data.val, (sample) => blueprint.countUnseen(sample, unseen), stopIfAsked);

  await folder.take(options.onWarning);
  try {
    const checkpoint = earlier && (await folder.readCheckpoint(blueprint.weights));
    const from = checkpoint ?? { weights: initialValues(blueprint.weights, config.seed), state: startOfRun() };
    if (!checkpoint) {
      folder.clear();
      await folder.write(FILES.vocabularies, JSON.stringify(blueprint.plan.words));
      await folder.writeWeights(blueprint.weights, from.weights, { epoch: 0, steps: 0, metrics: null });
    }
    await folder.writeCard(card);

    const start: TrainingStart = {
      config,
      backend,
      samples: card.samples,
      parameters,
      vocabularySizes: Object.fromEntries(
        Object.entries(blueprint.plan.words).map(([name, { length }]) => [name, length]),
      ),
      unseen,
      resumedAfter: checkpoint?.state.steps ?? null,
    };
    options.onStart?.(start);
    const epochsBefore = from.state.history.length;
    const { Trainer } = await import("./trainer.js");
    const history = await new Trainer(
      { blueprint, card, data, folder, backend: backend.description, events: options },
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

async function design(
  { manifest, train, val }: TrainingData,
  config: TrainingConfig,
  events: TrainingEvents,
): Promise<{ card: ModelCard; blueprint: Blueprint }> {
  const { storage, language } = train.file.part;
  const { words, commonestLabel, classWeights } = await survey(train, config, (done) => {
    events.signal?.throwIfAborted();
    events.onProgress?.({ phase: "survey", epoch: 0, done, total: train.lines.length });
  });
  const card: ModelCard = {
    formatVersion: MODEL_FORMAT_VERSION,
    versions: { treemill: ownPackage.version, parser: manifest.versions.parsers[language] },
    config,
    mining: miningOf(manifest, storage),
    language,
    unit: manifest.unit,
    commonestLabel,
    classWeights,
    samples: { train: train.lines.length, val: val.lines.length },
    checksums: { vocabularies: sha256Of(JSON.stringify(words)), train: train.file.sha256, val: val.file.sha256 },
  };
  return { card, blueprint: new Blueprint({ config, storage, words }) };
}
