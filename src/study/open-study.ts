import { rmSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../core/errors.js";
import { suggest } from "../core/suggest.js";
import { MINING_REVISION } from "../dataset/manifest.js";
import { pathsReadBy } from "../mine/mining-output.js";
import { changedKeys, THEN_AND_NOW } from "../mine/resume/changes.js";
import { Warnings } from "../mine/warnings.js";
import { namesIn } from "../runtime/output/moves.js";
import { Output } from "../runtime/output/output.js";
import { ChangedRun } from "../runtime/output/resume.js";
import { Corpus } from "./corpus.js";
import { removeDataset } from "./datasets.js";
import type { CompareOptions, StudyContext } from "./events.js";
import { forgetMining, isAskedToRemine, type PlannedParser } from "./mining.js";
import { refuseOlder } from "./older-study.js";
import { checkHoldouts, planParsers } from "./readiness.js";
import { STUDY_FORMAT_VERSION } from "./report/types.js";
import { storedModels } from "./stored-defaults.js";
import {
  datasetFolder,
  INPUT_KEY,
  readMarker,
  REVISION_KEY,
  runRecordFile,
  STUDY,
  type StudyMarker,
} from "./study-files.js";
import { decidingStudyKeys, runNames, type Study } from "./study.js";

export interface OpenStudy {
  readonly context: StudyContext;
  readonly output: Output;
  readonly parsers: readonly PlannedParser[];
  /** Grows with each call of the context's `onWarning`. */
  readonly warnings: Iterable<string>;
}

/** Reads the corpus, and checks all that can be checked before any work. It changes nothing in the output folder. */
export async function openStudy(study: Study, options: CompareOptions, installs = true): Promise<OpenStudy> {
  checkRemine(options, study);
  refuseOlder(study, options);
  const inputs = study.parsers.flatMap(({ config }) =>
    pathsReadBy({ ...config, input: study.input }, options.configFile),
  );
  // A study needs no flag to replace its own steps.
  const output = Output.folder(study.outputDir, STUDY, { inputs, force: true, onNotice: options.onNotice });
  const input = await Corpus.open(study);
  if (output.hasResult) output.refuseOverlap(input.paths);
  const warnings = new Warnings(options.onWarning);
  const context = { ...options, force: options.force && !options.resume, onWarning: warnings.warn, study, input };
  if (options.resume && !options.force) checkUnchanged(context);
  input.warnings.forEach(warnings.warn);
  if (!study.parsers[0].config.split)
    checkHoldouts(context, (holdout) => input.batches.some((batch) => batch.holdout === holdout), "no file is");
  return { context, output, parsers: await planParsers(context, installs), warnings };
}

/** Keeps other runs out of the folder during `action`, and first forgets the steps that are to be done again. */
export function holdStudy<Result>({ context, output }: OpenStudy, action: () => Promise<Result>): Promise<Result> {
  const { study } = context;
  const parsers = study.parsers.map(({ name }) => name);
  return output.hold(async () => {
    // The dataset of a parser that has left the study would no longer hold the same samples as the others.
    const gone = readMarker(study)?.parsers.filter((name) => !parsers.includes(name)) ?? [];
    for (const name of namesIn(join(study.outputDir, "datasets")))
      if (gone.includes(name)) await removeDataset(datasetFolder(study, name));
    const left = storedModels(study).filter(({ name }) => !study.models.some((model) => model.name === name));
    const models = [...study.models, ...left];
    const marker: StudyMarker = { formatVersion: STUDY_FORMAT_VERSION, parsers, models, identity: identityOf(context) };
    await output.update(output.marker, JSON.stringify(marker));
    forgetAsAsked(context);
    return action();
  });
}

function identityOf({ study, input }: StudyContext): StudyMarker["identity"] {
  return {
    ...decidingStudyKeys(study),
    [INPUT_KEY]: input.key.slice(0, 16),
    [REVISION_KEY]: MINING_REVISION,
  };
}

function checkUnchanged(context: StudyContext): void {
  const earlier = readMarker(context.study)?.identity;
  const changes = earlier ? changedKeys(earlier, identityOf(context), THEN_AND_NOW) : [];
  if (changes.length > 0) throw new ChangedRun(context.study.outputDir, changes, "run");
}

function checkRemine({ remine: named = [], force, resume }: CompareOptions, { parsers }: Study): void {
  if (named.length > 0 && force && !resume)
    throw new UsageError("--force mines again with every parser, so --remine would do nothing. Leave out one of them.");
  const names = parsers.map(({ name }) => name);
  const unknown = named.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new UsageError(`The study has no parser "${unknown}" to mine again. ${suggest(unknown, names)}`);
}

/** Forgets them all before any work, so that after a stop a plain run does the rest. */
function forgetAsAsked(context: StudyContext): void {
  const { study, force } = context;
  for (const { name } of study.parsers) if (isAskedToRemine(name, context)) forgetMining(study, name);
  if (!force) return;
  for (const name of runNames(study)) rmSync(runRecordFile(study, name), { force: true });
}
