import { grouped } from "../../core/counting.js";
import { UsageError } from "../../core/errors.js";
import type { PairColumns } from "../../inputs/input.js";
import { readSide, readRightIds } from "../../inputs/pairs/pair-files.js";
import { lineUp, readPredictions, type Texts } from "../../inputs/pairs/texts.js";
import { mapAtR, mrr } from "../../metrics/ranking.js";
import { findMeasure } from "../../metrics/registry.js";
import { countSamples, type CountOptions, type SampleCounts } from "../../metrics/sample-counts.js";
import { RESAMPLES, resampledFigures, type BootstrapOptions } from "../../metrics/statistics/bootstrap.js";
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

export interface ScoreOptions extends CountOptions, BootstrapOptions {
  readonly metrics: readonly string[];
  /** One for each run. Runs that name the same `model` are repeats of it. */
  readonly predictions: readonly (TextSource | { readonly model: string; readonly run: TextSource })[];
  /** By default the first file of predictions, which must then be a table that has both. */
  readonly references?: TextSource;
  readonly columns?: PairColumns;
}

export interface ScoreResult {
  readonly samples: number;
  /** The first run's scores, from 0 to 100. */
  readonly metrics: Readonly<Record<string, number>>;
  /** What each name stands for. */
  readonly definitions: Readonly<Record<string, string>>;
  readonly references: { readonly name: string; readonly column?: string };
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
  const { resamples = RESAMPLES, columns = {} } = options;
  const measures = [...new Set(options.metrics.map(findMeasure))];
  const given = options.predictions.map((own) =>
    typeof own === "object" && "run" in own ? own : { run: own, model: undefined },
  );
  if (measures.length === 0 || given.length === 0)
    throw new UsageError("Name at least one metric, and some predictions.");
  if (!Number.isInteger(resamples) || resamples < 1 || resamples > MOST_RESAMPLES)
    throw new UsageError(`The number of resamples must be from 1 to ${MOST_RESAMPLES}.`);

  const isRanking = measures.some((measure) => measure === mapAtR || measure === mrr);
  const references = await textsOf(options.references ?? given[0].run, "the references", (path) =>
    isRanking ? readRightIds(path, columns) : readSide(path, "reference", { columns }),
  );
  const predictions: Texts[] = [];
  for (const [at, { run }] of given.entries())
    predictions.push(await textsOf(run, `run ${at + 1}`, (path) => readPredictions(path, references, columns)));
  if (options.references === undefined && references.column === predictions[0].column)
    throw new UsageError(`${references.name} holds no references. Name their file with --references.`);
  const [expected, ...predicted] = lineUp(references, predictions);
  warnOfEmpty(expected, `references in ${references.name}`, options);
  for (const [at, { name }] of predictions.entries()) warnOfEmpty(predicted[at], `predictions in ${name}`, options);

  const counts: SampleCounts[] = [];
  for (const texts of predicted)
    for (const measure of measures) counts.push(await countSamples(measure, texts, expected, options));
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
  return {
    samples: expected.length,
    metrics: summaries[0].metrics,
    definitions: Object.fromEntries(measures.map(({ name, description }) => [name, description])),
    references: { name: references.name, column: references.column },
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

/** A row that lacks its column reads as empty, and would lower the score unseen. */
function warnOfEmpty(texts: readonly string[], what: string, { onWarning }: ScoreOptions): void {
  const empty = texts.filter((text) => text.trim() === "").length;
  if (empty > 0) onWarning?.(`Empty ${what}: ${grouped(empty)} of ${grouped(texts.length)}. They are scored too.`);
}

function textsOf(source: TextSource, name: string, read: (path: string) => Promise<Texts>): Promise<Texts> {
  return typeof source === "string" ? read(source) : Promise.resolve({ name, texts: source, isWhole: true });
}
