import { scoredClasses } from "../metrics/class-measures.js";
import { ClassAnswers } from "../metrics/classification.js";
import { findAnyMeasure, findMetric } from "../metrics/registry.js";
import { countTexts, type ScoredSamples } from "../metrics/sample-counts.js";
import { bootstrapWins, resampledFigures, winsOf } from "../metrics/statistics/bootstrap.js";
import { finiteOrNull, momentsOf, pairsOf, pooledDeviation, type Moments } from "../metrics/statistics/moments.js";
import { holmAdjusted, studentTest } from "../metrics/statistics/t-test.js";
import type { TrainingConfig } from "../models/config.js";
import { learnedNothing } from "../models/verdict-text.js";
import { comparedMetrics, SAMPLE_F1 } from "./compared-metrics.js";
import {
  NOISE_SIGNIFICANCE,
  type MetricValues,
  type ModelFigures,
  type ModelPair,
  type ParserScores,
  type RunFigures,
} from "./report/types.js";
import { verdictOn } from "./report/verdict.js";
import type { RunOutcome } from "./runs.js";
import type { StudyEntry } from "./study.js";
import type { TrainingResult } from "./training-task.js";

interface Group {
  readonly parser: string;
  readonly results: readonly TrainingResult[];
  readonly failed: number;
}

export function modelFigures(
  { name, config }: StudyEntry<TrainingConfig>,
  parsers: readonly string[],
  allRuns: readonly RunOutcome[],
): ModelFigures {
  const runs = parsers.flatMap((parser) => allRuns.filter((run) => run.model === name && run.parser === parser));
  const groups = parsers.map((parser): Group => {
    const own = runs.filter((run) => run.parser === parser);
    const results = own.flatMap((run) => ("result" in run ? run.result : []));
    return { parser, results, failed: own.length - results.length };
  });
  const scored = groups.filter(({ results }) => results.length > 0);
  const compared = comparedMetrics(config);
  // To leave out only the runs that learned nothing would pick a parser's lucky seeds.
  const learned = scored.filter(({ results }) => !results.some(({ figures }) => learnedNothing(figures)));
  const moments = learned.map((group) => momentsOfMetric(group, compared.metric));
  const metrics = Object.keys(scored.at(0)?.results[0].figures.metrics ?? {});
  const figures = {
    name,
    // Each run has its own seed.
    config: { ...config, seed: undefined },
    ...compared,
    runs: runs.map(runFigures),
    parsers: groups.map((group) => parserScores(group, metrics)),
    baseline: scored.at(0)?.results[0].baseline ?? null,
    unchangedInput: scored.flatMap(({ results }) => results).find((own) => own.unchangedInput)?.unchangedInput ?? null,
    seedDeviation: finiteOrNull(pooledDeviation(moments).deviation),
    pairs: comparePairs(learned, moments, compared.bootstrapMetric),
  };
  return { ...figures, verdict: verdictOn(figures) };
}

function momentsOfMetric({ results }: Group, metric: string): Moments {
  return momentsOf(results.map(({ figures }) => figures.metrics[metric] ?? NaN));
}

function runFigures(run: RunOutcome): RunFigures {
  const { parser, seed } = run;
  return "result" in run
    ? { parser, seed, status: "finished", ...run.result.figures }
    : { parser, seed, status: "failed", error: run.error };
}

function parserScores(group: Group, metrics: readonly string[]): ParserScores {
  const { parser, results, failed } = group;
  // Without results, every figure is NaN, and so null.
  const each = (figure: (moments: Moments) => number): MetricValues =>
    Object.fromEntries(metrics.map((metric) => [metric, finiteOrNull(figure(momentsOfMetric(group, metric)))]));
  const deviation = each((moments) => pooledDeviation([moments]).deviation);
  return { parser, finished: results.length, failed, mean: each(({ mean }) => mean), deviation };
}

function winsAmong(groups: readonly Group[], metric: string): number[][] {
  if (metric === SAMPLE_F1)
    return bootstrapWins(
      groups.map(({ results }) => results.map(({ sampleScores = [] }) => Float64Array.from(sampleScores))),
    );
  // It is no mean over the samples, so each resample is scored whole.
  const all = groups.flatMap(({ results }) => results.flatMap(({ answers }) => answers ?? []));
  const figures = resampledFigures(all.map((own) => scoreAnswers(own, metric)));
  const byGroup = groups.map(({ results }) => figures.splice(0, results.length));
  return byGroup.map((runs) => byGroup.map((rivals) => winsOf(runs, rivals)));
}

function scoreAnswers(answers: NonNullable<TrainingResult["answers"]>, metric: string): ScoredSamples {
  const measure = findAnyMeasure(metric);
  return "ofAnswers" in measure
    ? scoredClasses(measure, new ClassAnswers({ ...answers, classes: [] }))
    : countTexts(findMetric(metric), answers.predictions, answers.references);
}

/** The bootstrap varies the test samples alone. Whether other seeds would give the same order is the t-test's question. */
function comparePairs(groups: readonly Group[], moments: readonly Moments[], metric: string): ModelPair[] {
  const pairs = pairsOf(groups);
  if (pairs.length === 0) return [];
  const wins = winsAmong(groups, metric);
  // A few seeds say little about one parser's spread, so all parsers' are pooled.
  const tests = pairs.map(([one, other]) => studentTest(moments[one], moments[other], moments));
  const ps = holmAdjusted(tests.map(({ p }) => (Number.isNaN(p) ? 1 : p)));
  return pairs.map(([one, other], at) => {
    const isNoiseKnown = tests[at].df > 0;
    return {
      parser: groups[one].parser,
      other: groups[other].parser,
      wins: wins[one][other],
      difference: moments[one].mean - moments[other].mean,
      p: isNoiseKnown ? ps[at] : null,
      isBeyondNoise: isNoiseKnown ? ps[at] < NOISE_SIGNIFICANCE : null,
    };
  });
}
