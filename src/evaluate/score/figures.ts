// The figures of `score`: one run's scores, their spread over repeated runs, and the comparison of two models.
import { percent } from "../../metrics/confusion.js";
import type { ScoredSamples } from "../../metrics/sample-counts.js";
import { momentsOf, pairsOf, pooledDeviation } from "../../metrics/statistics/moments.js";
import { winsOf, intervalOf, type Interval } from "../../metrics/statistics/bootstrap.js";

interface RunOrigin {
  readonly name: string;
  readonly model: string;
  readonly column?: string;
  readonly matchedBy: "id" | "place";
}

/** Each list has an item for each metric. */
export interface CountedRun {
  readonly about: RunOrigin;
  readonly counts: readonly ScoredSamples[];
  readonly resampled: readonly Float64Array[];
  readonly sampleFigures: readonly Float64Array[];
}

type ByMetric<Value> = Readonly<Record<string, Value>>;

export interface RunScores extends RunOrigin {
  readonly metrics: ByMetric<number>;
  /** The middle 95% of the resampled test sets' scores. */
  readonly intervals: ByMetric<Interval>;
  /** The samples that score 0, in percent. */
  readonly zeros: ByMetric<number>;
  readonly parts: ByMetric<Readonly<Record<string, number | null>> | undefined>;
}

export interface Spread {
  /** Null for runs that were not said to be of one model. */
  readonly model: string | null;
  readonly metric: string;
  readonly runs: number;
  readonly mean: number;
  readonly deviation: number;
  readonly least: number;
  readonly most: number;
}

export interface Comparison {
  readonly metric: string;
  readonly model: string;
  readonly rival: string;
  /** The mean score of `model`'s runs minus that of `rival`'s. */
  readonly difference: number;
  readonly interval: Interval;
  /** How often, in percent, a run of `model` is ahead of one of `rival` on a resampled test set. */
  readonly wins: number;
}

export function summarizeRun({ about, counts, resampled, sampleFigures }: CountedRun): RunScores {
  const byMetric = <Value>(valueOf: (own: ScoredSamples, at: number) => Value): ByMetric<Value> =>
    Object.fromEntries(counts.map((own, at) => [own.measure.name, valueOf(own, at)]));
  return {
    ...about,
    metrics: byMetric((own) => own.figure()),
    intervals: byMetric((_, at) => intervalOf(resampled[at])),
    zeros: byMetric((own, at) => percent(sampleFigures[at].filter((figure) => figure === 0).length, own.samples)),
    parts: byMetric((own) => own.parts?.()),
  };
}

export function spreadOf(runs: readonly CountedRun[]): Spread[] {
  const { model } = runs[0].about;
  return runs[0].counts.map(({ measure }, at) => {
    const figures = runs.map(({ counts }) => counts[at].figure());
    const moments = momentsOf(figures);
    return {
      model: runs.every(({ about }) => about.model === model) ? model : null,
      metric: measure.name,
      runs: runs.length,
      mean: moments.mean,
      deviation: pooledDeviation([moments]).deviation,
      least: Math.min(...figures),
      most: Math.max(...figures),
    };
  });
}

/** Each model is given as the list of its runs. */
export function compareModels(models: readonly (readonly CountedRun[])[]): Comparison[] {
  return models[0][0].counts.flatMap(({ measure }, at) =>
    pairsOf(models).map(([one, other]) => {
      const [runs, rivals] = [models[one], models[other]];
      const lead = (figureOf: (run: CountedRun) => number): number =>
        momentsOf(runs.map(figureOf)).mean - momentsOf(rivals.map(figureOf)).mean;
      const [own, theirs] = [runs, rivals].map((side) => side.map(({ resampled }) => resampled[at]));
      return {
        metric: measure.name,
        model: runs[0].about.model,
        rival: rivals[0].about.model,
        difference: lead(({ counts }) => counts[at].figure()),
        interval: intervalOf(own[0].map((_, resample) => lead(({ resampled }) => resampled[at][resample]))),
        wins: winsOf(own, theirs),
      };
    }),
  );
}
