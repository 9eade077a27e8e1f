import { rmSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../core/errors.js";
import { ownPackage } from "../../core/package.js";
import { suggest } from "../../core/suggest.js";
import { withPlainChecksums } from "../../dataset/gzip/plain-checksums.js";
import type { Manifest } from "../../dataset/manifest.js";
import { pathOf } from "../../mine/sources/named-inputs.js";
import { STUDY_FORMAT_VERSION, type StudyReport } from "../../report/study/types.js";
import { writeReport } from "../../report/study/write-report.js";
import { replaceFile } from "../../runtime/replace-file.js";
import { writeCommonDataset } from "./common-dataset.js";
import type { CompareOptions, StudyContext } from "./events.js";
import { drawExample } from "./example.js";
import { intersect } from "./intersection.js";
import { summarizeLosses, type Lost } from "./losses.js";
import { isAskedToRemine, mineWith, type MinedParser, type PlannedParser } from "./mining.js";
import { modelFigures } from "./model-figures.js";
import { checkHoldouts, planParsers } from "./readiness.js";
import { resolveStudy } from "./resolve-study.js";
import { trainAll } from "./runs.js";
import { StudyFolder } from "./study-folder.js";
import { Corpus } from "./corpus.js";
import type { Study, StudyInput } from "./study.js";
import { treeFigures } from "./tree-figures.js";
import { fairnessWarnings, nothingInCommon, trainingWarnings } from "./warnings.js";

/**
 * Runs the steps of a study that are not done yet, and writes its report. A training run that fails is in the report
 * as failed. Anything else that fails throws, and the finished steps are kept.
 */
export async function compare(written: StudyInput | Study, options: CompareOptions = {}): Promise<StudyReport> {
  const study = await resolveStudy(written);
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
  const parsers = await planParsers(context);
  try {
    await folder.take(parsers.map(({ name }) => name));
    forgetAsAsked(context);
    const { figures, lost } = await runSteps(parsers, context);
    const report = { ...figures, warnings: [...warnings] };
    await replaceFile(
      join(folder.path, "lost.jsonl"),
      lost.map((own) => own.map((line) => `${JSON.stringify(line)}\n`).join("")),
    );
    await writeReport(folder.path, report);
    return report;
  } finally {
    folder.release();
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
  for (const { name } of study.parsers) {
    if (isAskedToRemine(name, context)) folder.forgetMining(name);
    if (!force) continue;
    for (const model of study.models) {
      for (const seed of study.seeds) rmSync(folder.runRecord(name, model.name, seed), { force: true });
    }
  }
}

async function runSteps(
  planned: readonly PlannedParser[],
  context: StudyContext,
): Promise<{ figures: Omit<StudyReport, "warnings">; lost: Lost[][] }> {
  const { study, input, onWarning } = context;
  // One at a time, since each is timed.
  const parsers: MinedParser[] = [];
  for (const parser of planned) parsers.push(await mineWith(parser, context));

  const intersection = intersect(parsers, input.batches, (warning) => onWarning?.(warning));
  const { ids, shares, holdouts, fromAnyParser, copies } = intersection;
  const losses = shares.map(({ lost, lostAlone }) => summarizeLosses(lost, lostAlone, ids.length));
  if (ids.length === 0) throw nothingInCommon(parsers, losses);
  for (const warning of fairnessWarnings(parsers, intersection, losses)) onWarning?.(warning);
  checkHoldouts(context, (holdout) => holdout in holdouts, "no sample that every parser has is");

  const manifests: Manifest[] = [];
  for (const [at, parser] of parsers.entries())
    manifests.push(await writeCommonDataset(parser, shares[at], intersection, context));
  const example = await drawExample(parsers, intersection, context);
  // So that gzip, on or off, is no reason to train again.
  const asPlain = (manifest: Manifest, at: number): Promise<Manifest> =>
    withPlainChecksums(context.folder.dataset(parsers[at].name), manifest, context.signal);
  const runs = study.models.length > 0 ? await trainAll(await Promise.all(manifests.map(asPlain)), context) : [];
  for (const warning of trainingWarnings(runs)) onWarning?.(warning);

  const names = parsers.map(({ name }) => name);
  const { distributions, binEdges, treeTests } = treeFigures(
    names,
    shares.map(({ treeCounts }) => treeCounts),
  );
  const figures = {
    formatVersion: STUDY_FORMAT_VERSION,
    versions: { treemill: ownPackage.version, node: process.versions.node },
    input: { paths: study.input.map(pathOf), files: input.files.length, bytes: input.bytes },
    unit: manifests[0].unit,
    samples: { common: ids.length, fromAnyParser, copies, holdouts },
    parsers: parsers.map(({ name, version, config, speed, samples }, at) => ({
      name,
      version,
      settings: config,
      speed,
      datasetBytes: Object.values(manifests[at].checksums).reduce((sum, { bytes }) => sum + bytes, 0),
      mined: samples,
      losses: losses[at],
      trees: distributions[at],
    })),
    binEdges,
    treeTests,
    models: study.models.map((model) => modelFigures(model, names, runs)),
    example,
  };
  return { figures, lost: shares.map(({ lost }) => lost) };
}
