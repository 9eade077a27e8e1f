import { copyFileSync, existsSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Locate } from "../../config/checker.js";
import { UsageError } from "../../core/errors.js";
import { findName } from "../../core/names.js";
import { Output, resultFiles } from "../../runtime/output/output.js";
import { ChangedRun, resumeOrRestart, type ReuseOptions } from "../../runtime/output/resume.js";
import { trainingAliases, type TrainingConfig, type TrainingInput } from "../config.js";
import { chooseModel } from "../default-model.js";
import type { TrainingOutcome } from "../model-kind.js";
import { kindOf } from "../registry.js";
import { isWritten, leavesEpochsOpen, resolveTrainingConfig, withEpochsFor } from "../resolve-config.js";
import type { ModelCard } from "../saved/model-files.js";
import { MODEL } from "../saved/model-output.js";
import { readCard } from "../saved/read-card.js";
import type { Verdict } from "../verdict.js";
import { findConstantLabels } from "./baseline.js";
import type { TrainingEvents, EpochRecord } from "./events.js";
import { openMinedData } from "./mined-data.js";
import { openPairData, type PairFiles } from "./pair-data.js";
import { bestOf } from "./schedule.js";
import type { TrainingData } from "./training-data.js";
import { DATASET } from "../../dataset/manifest.js";

/** Under `resume`, the config of the run in the output folder gives the defaults. */
export interface TrainOptions extends TrainingEvents, PairFiles, ReuseOptions {
  /** The file that the config came from, which the model must not replace. */
  readonly configFile?: string;
  /** Lets a pretrained model run the Python code that comes with it. */
  readonly trustRemoteCode?: boolean;
  /** Says where a key of the config was written, for errors. */
  readonly locate?: Locate;
}

export interface TrainResult extends TrainingOutcome {
  readonly outputDir: string;
  /** The epoch whose weights were kept. */
  readonly best: EpochRecord;
  /** On that epoch's answers to the validation samples. Null where it has none. */
  readonly verdict: Verdict | null;
  /** Of this call. */
  readonly seconds: number;
}

/** Trains a model on a mined dataset or a file of pairs, and saves it in `outputDir`. By default the best for that data. */
export async function train(
  dataset: string,
  outputDir: string,
  input: TrainingInput,
  options: TrainOptions = {},
): Promise<TrainResult> {
  const startTime = performance.now();
  const outcome = await resumeOrRestart(outputDir, options, (own) => trainOrResume(dataset, outputDir, input, own));
  const best = bestOf(outcome.history) as EpochRecord;
  return {
    ...outcome,
    outputDir,
    best,
    verdict: best.verdict ?? null,
    seconds: (performance.now() - startTime) / 1000,
  };
}

function trainOrResume(
  dataset: string,
  outputDir: string,
  input: TrainingInput,
  options: TrainOptions,
): Promise<TrainingOutcome> {
  const { references, validation, validationReferences, configFile, locate } = options;
  const isPairs = statSync(dataset, { throwIfNoEntry: false })?.isFile() === true;
  const files = [references, validation, validationReferences, configFile].filter((file) => file !== undefined);
  const inputs = [...(isPairs ? [dataset] : resultFiles(dataset, DATASET)), ...files];
  const output = Output.folder(outputDir, { ...MODEL, keepsUnfinished: true }, { ...options, inputs });

  async function trainIn(place: Output): Promise<TrainingOutcome> {
    const resumed = options.resume && place.hasResult ? await readCard(place.path) : undefined;
    if (options.resume && !resumed && !options.force)
      options.onWarning?.(`${outputDir} holds no run to resume, so this starts one.`);
    const earlier = resumed && { folder: outputDir, config: resumed.config };
    const defaultModel = (): string => chooseModel(dataset, isPairs, options.onNotice);
    const config = resolveTrainingConfig(input, locate, earlier, defaultModel, isPairs);
    const kind = kindOf(config);
    const unused = { ...kind.unusedKeys(config), ...(isPairs && { "a file of pairs": ["language"] }) };
    refuseUnusedFlags(input, unused, locate);
    const { trustRemoteCode } = options;
    if (trustRemoteCode && !kind.runsCode)
      throw new UsageError(`--trust-remote-code: ${config.name} has no use for it. Leave it out.`);
    // This throws now, and not after hours of training, if a file of the user's is in the way.
    for (const name of kind.files) output.stagingPath(name);

    const data = await (isPairs ? openPairData : openDatasetData)(dataset, config, options);
    if (resumed && !isTrainedOn(resumed, data))
      throw new ChangedRun(outputDir, [`${dataset} holds other samples`], "trained");
    // Going on would train on samples that the run validated on.
    if (resumed && resumed.formatVersion < 3 && data.val.file === data.train.file && data.val.lines.length > 0)
      throw new ChangedRun(outputDir, ["the validation share is now chosen with regard to copies"], "trained");
    if (place !== output)
      options.onNotice?.(`The model in ${outputDir} stays until the new one, in ${place.path}, is trained.`);
    const constantLabels = resumed ? undefined : await findConstantLabels(data, config);
    const suited =
      !resumed && leavesEpochsOpen(input, config) ? withEpochsFor(data.train.lines.length, config) : config;
    const mayGrowBatch = !resumed && !isWritten(input, "batchSize");
    const run = { config: suited, mayGrowBatch, data, output: place, resumed, constantLabels, trustRemoteCode };
    return kind.train({ ...run, events: options });
  }

  return output.hold(async () => {
    // A model is saved as it trains. So one that replaces another trains aside, or a stop would leave only its first steps.
    const aside = Output.folder(join(output.unfinished, "model"), MODEL, { ...options, inputs: [] });
    if (!aside.hasResult && (options.resume || !output.hasResult)) {
      output.clearUnfinished();
      return trainIn(output);
    }
    const outcome = await aside.hold(() => trainIn(aside));
    for (const file of resultFiles(aside.path, MODEL).filter(existsSync))
      copyFileSync(file, output.stagingPath(basename(file)));
    await output.publish();
    return outcome;
  });
}

/** Only flags are refused: one config file may serve several models, and a study passes every key. */
function refuseUnusedFlags(input: TrainingInput, unused: Record<string, readonly string[]>, locate?: Locate): void {
  for (const written of Object.keys(input)) {
    const origin = locate?.([written]);
    if (!origin?.startsWith("--")) continue;
    const key = trainingAliases[written.toLowerCase()] ?? written;
    const subject = Object.keys(unused).find((name) => findName(key, unused[name]));
    if (subject) throw new UsageError(`${origin}: ${subject} has no use for it. Leave it out.`);
  }
}

function openDatasetData(folder: string, config: TrainingConfig, files: TrainOptions): Promise<TrainingData> {
  const given = [
    files.references,
    files.validation,
    files.validationReferences,
    files.encoding,
    files.lists,
    ...Object.values(files.columns ?? {}),
  ];
  if (given.every((value) => value === undefined)) return openMinedData(folder, config, files);
  throw new UsageError(
    `--references, --validation, --validation-references, --column, --encoding and --lists go with a file of pairs, which ${folder} is not.`,
  );
}

function isTrainedOn({ checksums }: ModelCard, { train, val }: TrainingData): boolean {
  return checksums.train === train.file.sha256 && checksums.val === val.file.sha256;
}
