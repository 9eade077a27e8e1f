import { rmSync } from "node:fs";
import { UsageError } from "../core/errors.js";
import { suggest } from "../core/suggest.js";
import { Corpus } from "./corpus.js";
import type { CompareOptions, StudyContext } from "./events.js";
import { isAskedToRemine, type PlannedParser } from "./mining.js";
import { checkHoldouts, planParsers } from "./readiness.js";
import { runNames } from "./runs.js";
import { StudyFolder } from "./study-folder.js";
import type { Study } from "./study.js";

export interface OpenStudy {
  readonly context: StudyContext;
  readonly parsers: readonly PlannedParser[];
  /** Grows with each call of the context's `onWarning`. */
  readonly warnings: ReadonlySet<string>;
}

/** Reads the corpus, and checks all that can be checked before any work. It changes nothing in the output folder. */
export async function openStudy(study: Study, options: CompareOptions, installs = true): Promise<OpenStudy> {
  checkNamed(options.remine ?? [], study);
  const folder = new StudyFolder(study.outputDir);
  const input = await Corpus.open(study);
  const warnings = new Set<string>();
  const onWarning = (warning: string): void => {
    if (!warnings.has(warning)) options.onWarning?.(warning);
    warnings.add(warning);
  };
  const context = { ...options, onWarning, study, input, folder };
  input.warnings.forEach(onWarning);
  if (!study.parsers[0].config.split)
    checkHoldouts(context, (holdout) => input.batches.some((batch) => batch.holdout === holdout), "no file is");
  return { context, parsers: await planParsers(context, installs), warnings };
}

/** Keeps other runs out of the folder during `action`, and first forgets the steps that are to be done again. */
export async function holdingFolder<Result>(context: StudyContext, action: () => Promise<Result>): Promise<Result> {
  try {
    await context.folder.take(
      context.study.parsers.map(({ name }) => name),
      context.onNotice,
    );
    forgetAsAsked(context);
    return await action();
  } finally {
    context.folder.release();
  }
}

function checkNamed(named: readonly string[], { parsers }: Study): void {
  const names = parsers.map(({ name }) => name);
  const unknown = named.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new UsageError(`The study has no parser "${unknown}" to mine again. ${suggest(unknown, names)}`);
}

/** All at once, so that after a stop a plain run does the rest. Steps that are not this study's stay. */
function forgetAsAsked(context: StudyContext): void {
  const { study, folder, force } = context;
  for (const { name } of study.parsers) if (isAskedToRemine(name, context)) folder.forgetMining(name);
  if (!force) return;
  for (const { parser, model, seed } of runNames(study)) rmSync(folder.runRecord(parser, model, seed), { force: true });
}
