import { areAllValues, valueOfClass } from "../../core/classes.js";
import { grouped } from "../../core/counting.js";
import { UsageError } from "../../core/errors.js";
import type { TextOptions } from "../../inputs/input.js";
import { readSide, readRightIds } from "../../inputs/pairs/pair-files.js";
import { readProbabilities, type ClassProbabilities } from "../../inputs/pairs/probabilities.js";
import { placesOf, readPredictions, unclearLists, withoutEmpty, type Texts } from "../../inputs/pairs/texts.js";
import { scoredClasses } from "../../metrics/class-measures.js";
import type { ClassAnswers } from "../../metrics/classification.js";
import { textsOf, type Reference } from "../../metrics/metric.js";
import { mapAtR, mrr } from "../../metrics/ranking.js";
import { findAnyMeasure } from "../../metrics/registry.js";
import { countSamples, type CountOptions, type ScoredSamples } from "../../metrics/sample-counts.js";
import { RESAMPLES, resampledFigures, type BootstrapOptions } from "../../metrics/statistics/bootstrap.js";
import type { ModelTask } from "../../models/model.js";
import { classAnswersOf } from "./class-answers.js";
import {
  compareModels,
  spreadOf,
  summarizeRun,
  type Comparison,
  type CountedRun,
  type RunScores,
  type Spread,
} from "./figures.js";

/** A file, or the texts themselves. */
export type TextSource = string | readonly string[];

export interface ScoreOptions extends CountOptions, BootstrapOptions, TextOptions {
  readonly metrics: readonly string[];
  /** One for each run. Runs that name the same `model` are repeats of it. */
  readonly predictions: readonly (TextSource | { readonly model: string; readonly run: TextSource })[];
  /**
   * By default the first file of predictions, which must then be a table that has both. Among texts, a list is one
   * sample's several references.
   */
  readonly references?: string | readonly Reference[];
  /** Files that each hold another reference for every sample. */
  readonly moreReferences?: readonly string[];
  /** Classes match in any spelling of a number or truth value. By default that is the task if every reference is one. */
  readonly task?: ModelTask;
}

export interface ScoreResult {
  readonly samples: number;
  /** The first run's scores, from 0 to 100, and `mcc` from -100. */
  readonly metrics: Readonly<Record<string, number>>;
  /** What each name stands for. */
  readonly definitions: Readonly<Record<string, string>>;
  /** `most` is how many references a sample has at most, where that is more than one. */
  readonly references: { readonly name: string; readonly column?: string; readonly most?: number };
  readonly runs: readonly RunScores[];
  /** For each model that has several runs. If no model is named, all runs count as repeats of one. */
  readonly spreads: readonly Spread[];
  /** For each pair of models and each metric. */
  readonly comparisons: readonly Comparison[];
  readonly resamples: number;
  /** `scores` has an object for each run. */
  eachSample(): Iterable<{ readonly id: string; readonly scores: readonly Readonly<Record<string, number>>[] }>;
}

const MOST_RESAMPLES = 100_000;

/** Scores any model's output. Throws, before anything is scored, unless each run has every sample. */
export async function score(options: ScoreOptions): Promise<ScoreResult> {
  const { resamples = RESAMPLES, moreReferences = [] } = options;
  const measures = [...new Set(options.metrics.map(findAnyMeasure))];
  const given = options.predictions.map((own) =>
    typeof own === "object" && "run" in own ? own : { run: own, model: undefined },
  );
  if (measures.length === 0 || given.length === 0)
    throw new UsageError("Name at least one metric, and some predictions.");
  if (!Number.isInteger(resamples) || resamples < 1 || resamples > MOST_RESAMPLES)
    throw new UsageError(`The number of resamples must be from 1 to ${MOST_RESAMPLES}.`);

  const isRanking = measures.some((measure) => measure === mapAtR || measure === mrr);
  const readReferences = (path: string): Promise<Texts> =>
    isRanking ? readRightIds(path, options) : readSide(path, "reference", options);
  const references = await openTexts(options.references ?? given[0].run, "the references", readReferences);
  const further: Texts[] = [];
  for (const path of moreReferences) further.push(await readReferences(path));
  const predictions: Texts[] = [];
  for (const [at, { run }] of given.entries())
    predictions.push(
      await openTexts(run, `run ${at + 1}`, (path) =>
        readPredictions(path, references, options.columns ?? {}, options),
      ),
    );
  if (options.references === undefined && references.column === predictions[0].column)
    throw new UsageError(`${references.name} holds no references. Name their file with --references.`);
  const lined = lineUpSamples([references, ...further], predictions);
  const { expected, predicted } = !isRanking && areClasses(lined.expected, options) ? asClasses(lined) : lined;
  warnOfEmpty(
    expected.map((own) => textsOf(own)[0]),
    `references in ${references.name}`,
    options,
  );
  for (const [at, { name }] of predictions.entries()) warnOfEmpty(predicted[at], `predictions in ${name}`, options);

  const ofClasses = measures.filter((measure) => "ofAnswers" in measure);
  const needsProbabilities = ofClasses.some((measure) => measure.needsProbabilities);
  const counts: ScoredSamples[] = [];
  for (const [at, texts] of predicted.entries()) {
    const probabilities = needsProbabilities
      ? await probabilitiesOf(given[at].run, lined.rows[at], options)
      : undefined;
    let answers: ClassAnswers | undefined;
    for (const measure of measures) {
      if ("ofAnswers" in measure) {
        answers ??= classAnswersOf(predictions[at].name, texts, expected, probabilities);
        counts.push(scoredClasses(measure, answers));
      } else counts.push(await countSamples(measure, texts, expected, options));
    }
  }
  const resampled = resampledFigures(counts, options);
  const runs = predictions.map(({ name, column, ids }, at): CountedRun => {
    const own = <Item>(all: Item[]): Item[] => all.slice(at * measures.length, (at + 1) * measures.length);
    const matchedBy = ids && references.ids ? "id" : "place";
    const about = { name, model: given[at].model ?? name, column, matchedBy } as const;
    const sampleFigures = own(counts).map((measured) => measured.sampleFigures());
    return { about, counts: own(counts), resampled: own(resampled), sampleFigures };
  });
  const models = [...new Set(runs.map(({ about }) => about.model))].map((model) =>
    runs.filter(({ about }) => about.model === model),
  );
  const repeats = given.some(({ model }) => model !== undefined) ? models : [runs];
  const summaries = runs.map(summarizeRun);
  const most = expected.reduce((greatest, own) => Math.max(greatest, textsOf(own).length), 1);
  const name = [references, ...further].map((own) => own.name).join(", ");
  return {
    samples: expected.length,
    metrics: summaries[0].metrics,
    definitions: Object.fromEntries(measures.map(({ name, description }) => [name, description])),
    references: { name, column: references.column, ...(most > 1 && { most }) },
    runs: summaries,
    spreads: repeats.filter(({ length }) => length > 1).flatMap(spreadOf),
    comparisons: compareModels(models),
    resamples,
    *eachSample() {
      for (const sample of expected.keys()) {
        const scores = runs.map(({ sampleFigures }) =>
          Object.fromEntries(measures.map(({ name }, at) => [name, sampleFigures[at][sample]])),
        );
        yield { id: references.ids?.[sample] ?? String(sample + 1), scores };
      }
    },
  };
}

interface Samples {
  readonly expected: readonly Reference[];
  /** A list for each run. */
  readonly predicted: readonly (readonly string[])[];
}

/** `rows` has, for each run, each sample's row in its file. */
function lineUpSamples(references: readonly Texts[], predictions: readonly Texts[]): Samples & { rows: number[][] } {
  const places = placesOf(references[0], [...references.slice(1), ...predictions]);
  const expected = places[0].map((_, sample) => {
    const own = withoutEmpty(
      references.flatMap(
        ({ texts, allReferences }, file) => allReferences?.[places[file][sample]] ?? texts[places[file][sample]],
      ),
    );
    return own.length > 1 ? own : own[0];
  });
  const predicted = predictions.map(({ texts }, run) => places[references.length + run].map((at) => texts[at]));
  // Predictions of several words show that a list of words is one text.
  const unclear = references.find(({ mayBeReferences }) => mayBeReferences);
  if (unclear && !predicted.some((texts) => texts.some((text) => /\s/.test(text.trim()))))
    throw unclearLists(unclear.name);
  return { expected, predicted, rows: places.slice(references.length) };
}

async function probabilitiesOf(
  run: TextSource,
  rows: readonly number[],
  options: ScoreOptions,
): Promise<ClassProbabilities> {
  if (typeof run !== "string")
    throw new UsageError("auc and pr-auc need probabilities. Give a file that has them, or call scoreClasses.");
  const read = await readProbabilities(run, options.columns?.prediction, options);
  return { classes: read.classes, rows: rows.map((row) => read.rows[row]) };
}

function areClasses(expected: readonly Reference[], { task }: ScoreOptions): boolean {
  return task ? task === "classification" : areAllValues(expected.flat());
}

function asClasses({ expected, predicted }: Samples): Samples {
  const spell = (text: string): string => valueOfClass(text.trim()) ?? text;
  return {
    expected: expected.map((own) => (typeof own === "string" ? spell(own) : own.map(spell))),
    predicted: predicted.map((texts) => texts.map(spell)),
  };
}

/** A row that lacks its column reads as empty, and would lower the score unseen. */
function warnOfEmpty(texts: readonly string[], what: string, { onWarning }: ScoreOptions): void {
  const empty = texts.filter((text) => text.trim() === "").length;
  if (empty > 0) onWarning?.(`Empty ${what}: ${grouped(empty)} of ${grouped(texts.length)}. They are scored too.`);
}

async function openTexts(
  source: string | readonly Reference[],
  name: string,
  read: (path: string) => Promise<Texts>,
): Promise<Texts> {
  if (typeof source === "string") return read(source);
  const allReferences = source.map(textsOf);
  return { name, texts: allReferences.map(([first]) => first), allReferences, isWhole: true };
}
