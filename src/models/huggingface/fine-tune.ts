import { existsSync } from "node:fs";
import { join } from "node:path";
import { grouped } from "../../core/counting.js";
import { TreemillError } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import { jsonText } from "../../runtime/output/whole-file.js";
import { CPU_ON_PURPOSE, mustUseGpu } from "../backends/gpu-request.js";
import type { TrainingContext, TrainingOutcome } from "../model-kind.js";
import { isSearch, noneUnseen } from "../model.js";
import { MODEL_FILES, readModelFile, type ModelCard } from "../saved/model-files.js";
import { readNotes } from "../saved/tensor-file.js";
import { newRunState, noCheckpoint, type RunState } from "../training/checkpoint.js";
import { weighClasses } from "../training/class-weights.js";
import type { TrainingStart } from "../training/events.js";
import { cardFor, publishModel } from "../training/new-model.js";
import { openSamples } from "../training/sample-file.js";
import { Trainer } from "../training/trainer.js";
import { FineTuner } from "./learner.js";
import type { HuggingFaceConfig } from "./options.js";
import { FineTuned, readSaved } from "./predictor.js";
import { readTrainingTexts, type TrainingTexts } from "./training-texts.js";
import { Worker } from "./worker.js";

const SURVEYED_SAMPLES = 1000;

/** Publishes the pretrained model with its new head, and then updates its files as training goes on. */
export async function fineTune(run: TrainingContext): Promise<TrainingOutcome> {
  const { data, output, events, trustRemoteCode = false } = run;
  const config = run.config as HuggingFaceConfig;
  const resumed = run.resumed && { ...run.resumed, config };
  const checkpoint = resumed && (await readRunState(output.path, resumed));
  if (!checkpoint && existsSync(config.pretrained)) output.refuseOverlap([config.pretrained]);

  const texts = await readTrainingTexts(run);
  const classes = config.task === "classification" ? [...texts.linesByClass.keys()] : undefined;
  const counts = new Map(Array.from(texts.linesByClass, ([label, { length }]) => [label, length]));
  const words = { labels: classes ?? [] };
  const details = { commonestLabel: texts.commonestLabel, classWeights: classes ? weighClasses(counts, config) : {} };
  const card = resumed ?? cardFor(run, words, details);

  if (!checkpoint) events.onNotice?.(`Loading ${config.pretrained}`);
  const source = checkpoint
    ? { model: output.path, checkpoint: join(output.path, MODEL_FILES.checkpoint) }
    : { model: config.pretrained, new: newModel(config, texts, classes) };
  const training = { ...config, ...(isSearch(config.task) && { batchParts: 1 }) };
  const opening = { ...source, training, trustsCode: trustRemoteCode, scratch: output.unfinished };
  const readers = { train: await openSamples(data.train.file), val: await openSamples(data.val.file) };
  let worker: Worker | undefined;
  try {
    const [own, { parameters, device, isOnGpu }] = await Worker.open(opening, events.signal);
    worker = own;
    if (!isOnGpu && (await mustUseGpu()))
      throw new TreemillError(`This job asked for a GPU, and ${device} finds none.\n${CPU_ON_PURPOSE}`);
    const predictor = new FineTuned(worker, card, classes);
    const learner = new FineTuner({ ...run, ...texts, card, worker, predictor, device, readers });
    if (checkpoint) {
      await output.update(MODEL_FILES.card, jsonText(card));
    } else {
      await warnOfLosses(worker, learner, run);
      await publishModel(run, { ...card, files: await learner.stageFiles() }, words);
    }

    const start: TrainingStart = {
      config,
      backend: null,
      device,
      samples: card.samples,
      parameters,
      vocabularySizes: classes ? { classes: classes.length } : {},
      unseen: noneUnseen(),
      hasCheckpoints: true,
      resumedAfter: checkpoint?.steps ?? null,
    };
    events.onStart?.(start);
    return { ...start, ...(await new Trainer({ ...run, card }, learner, checkpoint ?? newRunState()).run()) };
  } finally {
    await worker?.close();
    for (const reader of Object.values(readers)) reader.close?.();
  }
}

/** Undefined where the run had saved no step yet. */
async function readRunState(folder: string, card: ModelCard): Promise<RunState | undefined> {
  const { notes } = await readSaved(folder, card);
  if (existsSync(join(folder, MODEL_FILES.checkpoint)))
    return readModelFile(folder, MODEL_FILES.checkpoint, readNotes<RunState>);
  if (notes.steps > 0) throw noCheckpoint(folder);
  return undefined;
}

/** As new_model.py takes it. */
function newModel(config: HuggingFaceConfig, { characters }: TrainingTexts, classes?: readonly string[]): object {
  const { seed, task, prefix, separator, keep, pooling, maxInputTokens, maxLabelTokens } = config;
  const lengths = { max_input_tokens: maxInputTokens, max_label_tokens: maxLabelTokens };
  return {
    seed: new Random(seed, "head").below(2 ** 31 - 1),
    classes,
    characters,
    settings: { task, prefix, separator, keep, pooling, ...lengths },
  };
}

async function warnOfLosses(worker: Worker, learner: FineTuner, { data, events }: TrainingContext): Promise<void> {
  const random = new Random(0, "survey");
  const lines = random.shuffle(data.train.lines.slice()).subarray(0, SURVEYED_SAMPLES);
  const { cutInputs, cutLabels, changedLabels } = await worker.ask<{
    cutInputs: number;
    cutLabels: number;
    changedLabels: [written: string, decoded: string][];
  }>({ survey: learner.samplesAt(lines, random) });
  const share = (count: number): string => `${grouped(count)} of ${grouped(lines.length)} training samples`;
  if (cutInputs > 0) events.onWarning?.(`The input is cut short (maxInputTokens) in ${share(cutInputs)}.`);
  if (cutLabels > 0) events.onWarning?.(`The answer is cut short (maxLabelTokens) in ${share(cutLabels)}.`);
  if (changedLabels.length === 0) return;
  const [written, decoded] = changedLabels[0];
  const from = Math.max(0, written.split("").findIndex((unit, at) => unit !== decoded[at]) - 10);
  const [before, after] = [written, decoded].map((text) => JSON.stringify(text.slice(from, from + 30)));
  events.onWarning?.(
    `This model's tokenizer cannot write the answer exactly in ${share(changedLabels.length)}: ${before} becomes ${after}. A model that was pretrained on code keeps case and spacing.`,
  );
}
