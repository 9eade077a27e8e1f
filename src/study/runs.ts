import { existsSync, readFileSync, rmSync } from "node:fs";
import { join, posix } from "node:path";
import { plural } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";
import { ownPackage } from "../core/package.js";
import type { Manifest } from "../dataset/manifest.js";
import type { TrainingConfig } from "../models/config.js";
import { chooseStorage } from "../models/fitting-data.js";
import { storagesOf } from "../models/registry.js";
import { miningOf } from "../models/saved/mining-match.js";
import { MODEL_FILES, type MinedCard } from "../models/saved/model-files.js";
import { readCard } from "../models/saved/read-card.js";
import { usableCores } from "../runtime/cores.js";
import { hashOf } from "../runtime/hash.js";
import { jsonText, readJson, writeWhole } from "../runtime/output/whole-file.js";
import { comparedMetrics, SAMPLE_F1 } from "./compared-metrics.js";
import { configOn } from "./epochs.js";
import { announceDuration } from "./estimate.js";
import type { StudyContext } from "./events.js";
import { runTask } from "./run-task.js";
import { datasetFolder, modelFolder, PREDICTIONS_FILE, runRecordFile, writeRecord } from "./study-files.js";
import { runNames, type RunName, type Study, type StudyModel } from "./study.js";
import type { TrainingResult } from "./training-task.js";

export type RunOutcome = RunName & ({ readonly result: TrainingResult } | { readonly error: string });

/** What a run depends on. New `data` or `settings` restart it, more `epochs` resume it, and a new `test` rescores it. */
interface RunKeys {
  readonly data: string;
  readonly settings: string;
  readonly epochs: number;
  readonly test: string;
}

interface RunRecord extends RunKeys {
  /** The data decided `epochs`. */
  readonly fitsEpochs?: boolean;
  readonly result?: TrainingResult;
}

export interface PlannedRun {
  readonly name: RunName;
  readonly config: TrainingConfig;
  readonly manifest: Manifest;
  readonly keys: RunKeys;
  readonly fitsEpochs?: boolean;
  /** Of the storage that the model reads. */
  readonly bytes: number;
  readonly folder: string;
  readonly recordFile: string;
  readonly earlier: RunRecord | undefined;
}

/** A run needs no corpus. */
export type RunContext = Omit<StudyContext, "input">;

/** Trains and scores each parser, model and seed. `manifests` are of the parsers' datasets. */
export async function trainAll(manifests: readonly Manifest[], context: StudyContext): Promise<RunOutcome[]> {
  const plans = planRuns(manifests, context);
  announceStale(plans, context);
  const pending = plans.filter((plan) => !keptResult(plan)).map((plan) => ({ ...plan, epochsLeft: epochsLeft(plan) }));
  const jobs = Math.min(context.study.jobs, pending.length);
  const environment = jobs > 1 ? { TREEMILL_THREADS: String(Math.ceil(usableCores() / jobs)) } : {};
  await announceDuration(pending, jobs, context, environment);
  const runs: RunOutcome[] = [];
  const queue = plans.entries();
  const work = async (): Promise<void> => {
    for (const [at, plan] of queue) runs[at] = await performRun(plan, context, environment);
  };
  // All must have ended before the study does, or one would write to a folder that is no longer ours.
  const endings = await Promise.allSettled(Array.from({ length: jobs || 1 }, work));
  for (const ending of endings) if (ending.status === "rejected") throw ending.reason;
  return runs;
}

export function announceStale(plans: readonly PlannedRun[], { onNotice }: RunContext): void {
  const stale = plans.filter((plan) => plan.earlier && !canResume(plan));
  const byData = stale.filter(({ earlier, keys }) => earlier?.data !== keys.data).length;
  const announce = (cause: string, runs: number): void => {
    if (runs > 0) onNotice?.(`${cause} have changed, so ${plural(runs, "earlier run")} will be trained anew.`);
  };
  announce("The training samples or their trees", byData);
  announce("The model's or its storage's settings", stale.length - byData);
}

export function planRuns(manifests: readonly Manifest[], { study }: RunContext): PlannedRun[] {
  return runNames(study).map((name) => planRun(name, manifests, study));
}

export function planRun(name: RunName, manifests: readonly Manifest[], study: Study): PlannedRun {
  const manifest = manifestOf(name, manifests, study);
  const model = study.models[study.models.findIndex((entry) => entry.name === name.model)];
  const config = { ...configOfRuns(model, manifests, study), seed: name.seed };
  const folder = modelFolder(study, name);
  const recordFile = runRecordFile(study, name);
  const earlier = existsSync(join(folder, MODEL_FILES.card)) ? readJson<RunRecord>(recordFile) : undefined;
  const { fitsEpochs } = model;
  return { name, config, manifest, ...keysAndSize(config, manifest), fitsEpochs, folder, recordFile, earlier };
}

/** Epochs that were fitted to the same data stay, since another release may fit them otherwise. */
export function configOfRuns(model: StudyModel, manifests: readonly Manifest[], study: Study): TrainingConfig {
  if (!model.fitsEpochs) return model.config;
  for (const name of runNames(study).filter((run) => run.model === model.name)) {
    const record = readJson<RunRecord>(runRecordFile(study, name));
    if (!record?.fitsEpochs) continue;
    const config = { ...model.config, epochs: record.epochs };
    const { keys } = keysAndSize({ ...config, seed: name.seed }, manifestOf(name, manifests, study));
    if (keys.data === record.data && keys.settings === record.settings) return config;
  }
  return configOn(manifests, model);
}

function manifestOf({ parser }: RunName, manifests: readonly Manifest[], study: Study): Manifest {
  return manifests[study.parsers.findIndex(({ name }) => name === parser)];
}

function keysAndSize(config: TrainingConfig, manifest: Manifest): Pick<PlannedRun, "keys" | "bytes"> {
  const name = chooseStorage("the dataset", manifest, config.name, storagesOf(config));
  const storage = manifest.storages.find((stored) => stored.config.name === name) as Manifest["storages"][number];
  // Without the storage's folder, which it has only beside another storage.
  const files = Object.entries(manifest.checksums)
    .map(([path, { sha256 }]) => [posix.relative(storage.folder, path), sha256])
    .filter(([path]) => !path.startsWith("../") && path.includes("/"))
    .sort();
  const isTest = ([path]: string[]): boolean => path.split("/")[1] === "test";
  const keys = {
    data: hashOf(
      files.filter((file) => !isTest(file)),
      manifest.versions.mining,
    ),
    // A falling learning rate is laid out for its epochs, so going on from fewer would give another model.
    settings: hashOf(
      { ...config, epochs: config.schedule === "linear" ? config.epochs : 0, backend: "", checkpointMinutes: 0 },
      storage.config,
    ),
    epochs: config.epochs,
    test: hashOf(files.filter(isTest)),
  };
  const bytes = files.reduce((sum, [path]) => sum + manifest.checksums[posix.join(storage.folder, path)].bytes, 0);
  return { keys, bytes };
}

function canResume({ earlier, keys }: PlannedRun): boolean {
  return earlier?.data === keys.data && earlier.settings === keys.settings && earlier.epochs <= keys.epochs;
}

export function keptResult(plan: PlannedRun): TrainingResult | undefined {
  const { earlier, keys, config } = plan;
  // Format 1 scored such a run by another metric, and kept no answers.
  if (comparedMetrics(config).bootstrapMetric !== SAMPLE_F1 && !earlier?.result?.answers) return undefined;
  return canResume(plan) && earlier?.epochs === keys.epochs && earlier.test === keys.test ? earlier.result : undefined;
}

function epochsLeft(plan: PlannedRun): number {
  const { config, folder, earlier } = plan;
  const log = join(folder, MODEL_FILES.log);
  if (!canResume(plan) || !existsSync(log)) return config.epochs;
  // It is only scored again, even if it stopped early.
  if (earlier?.result && earlier.epochs === config.epochs) return 0;
  return config.epochs - (readFileSync(log, "utf8").split("\n").length - 1);
}

export async function performRun(plan: PlannedRun, context: RunContext, env?: NodeJS.ProcessEnv): Promise<RunOutcome> {
  const { study, onStep, signal } = context;
  const { name, config, keys, fitsEpochs, recordFile } = plan;
  const step = { step: "train", ...name } as const;
  const [kept, resume] = [keptResult(plan), canResume(plan)];
  signal?.throwIfAborted();
  try {
    if (resume) await adoptModel(plan.folder, plan.manifest, context);
    if (kept) {
      onStep?.({ ...step, state: "kept" });
      return { ...name, result: kept };
    }

    onStep?.({ ...step, state: "started" });
    // Before the new record is written, or a kill would leave the old model to be resumed under it.
    for (const file of [...(resume ? [] : Object.values(MODEL_FILES)), PREDICTIONS_FILE])
      rmSync(join(plan.folder, file), { force: true });
    await writeRecord<RunRecord>(recordFile, { ...keys, fitsEpochs });
    const result = await runTask(
      { kind: "train", dataset: datasetFolder(study, name.parser), folder: plan.folder, config, resume },
      { signal, onProgress: (share, detail) => onStep?.({ ...step, state: "running", share, detail }) },
      env,
    );
    await writeRecord<RunRecord>(recordFile, { ...keys, fitsEpochs, result });
    const { metric } = comparedMetrics(config);
    onStep?.({ ...step, state: "finished", detail: `${metric} ${result.figures.metrics[metric]?.toFixed(1)}` });
    return { ...name, result };
  } catch (error) {
    if (!(error instanceof TreemillError)) throw error;
    onStep?.({ ...step, state: "failed", detail: error.message });
    return { ...name, error: error.message };
  }
}

/**
 * Updates the mining config in the card of a model that is kept from an earlier run. The model mines new code by that
 * config, so it must be the current one.
 */
async function adoptModel(folder: string, manifest: Manifest, { onWarning }: RunContext): Promise<void> {
  const card = (await readCard(folder)) as MinedCard;
  const versions = { ...card.versions, parser: manifest.versions.parsers[card.language] };
  const adopted = { ...card, versions, mining: miningOf(manifest, card.mining.storage) };
  if (JSON.stringify(adopted) !== JSON.stringify(card))
    await writeWhole(join(folder, MODEL_FILES.card), jsonText(adopted));
  if (versions.treemill !== ownPackage.version) {
    onWarning?.(`Some models were trained by treemill ${versions.treemill}, and are kept. --force trains them anew.`);
  }
}
