// The titles and tables that the page and the terminal share. A table is rows of text, with the header first.
import { grouped, megabytes } from "../../core/counting.js";
import { learnedNothing } from "../../models/verdict-text.js";
import { treeMeasures, type TreeMeasure } from "../../tree/metrics.js";
import type { FinishedRun, MetricValues, ModelFigures, ParserScores, StudyReport } from "./types.js";

export const MEASURE_TITLES: Readonly<Record<TreeMeasure, string>> = {
  size: "Size",
  depth: "Depth",
  branching: "Branching factor",
  types: "Unique types",
  subtokens: "Unique subtokens",
};

const METRIC_TITLES: Readonly<Record<string, string>> = {
  f1: "F1",
  "f1-mean": "F1 per sample",
  "macro-f1": "macro F1",
  chrf: "chrF",
  bleu: "BLEU",
  "bleu-conala": "CoNaLa BLEU",
  mcc: "MCC",
  auc: "AUC",
  "pr-auc": "PR AUC",
};

export function metricTitle(metric: string): string {
  return METRIC_TITLES[metric] ?? metric;
}

export function percent(share: number): string {
  return share > 0 && share < 0.00005 ? "<0.01%" : `${(100 * share).toFixed(2)}%`;
}

export function treeRows({ parsers }: StudyReport, statistic: "median" | "mean"): string[][] {
  const spell = (measure: TreeMeasure, value: number): string => {
    if (measure === "branching") return value.toFixed(2);
    return statistic === "mean" ? value.toFixed(1) : String(value);
  };
  return [
    ["Parser", ...treeMeasures.map((measure) => MEASURE_TITLES[measure])],
    ...parsers.map(({ name, trees }) => [
      name,
      ...treeMeasures.map((measure) => spell(measure, trees[measure][statistic])),
    ]),
  ];
}

export function costRows({ parsers }: StudyReport): string[][] {
  return [
    ["Parser", "Seconds", "Files/s", "MB/s", "Peak memory", "Dataset", "Samples", "Lost"],
    ...parsers.map(({ name, speed, datasetBytes, mined, losses }) => [
      name,
      speed.seconds.toFixed(1),
      speed.filesPerSecond < 10 ? speed.filesPerSecond.toFixed(1) : grouped(Math.round(speed.filesPerSecond)),
      speed.megabytesPerSecond.toFixed(2),
      `${grouped(Math.round(speed.peakMegabytes))} MB`,
      megabytes(datasetBytes),
      grouped(mined),
      grouped(losses.lost),
    ]),
  ];
}

export function scoreRows({ parsers, baseline, unchangedInput }: ModelFigures): string[][] {
  const metrics = Object.keys(baseline ?? {});
  const cell = ({ mean, deviation }: ParserScores, metric: string): string =>
    `${mean[metric]?.toFixed(1) ?? "-"}${deviation[metric] == null ? "" : ` ± ${deviation[metric].toFixed(1)}`}`;
  const rival = (name: string, values?: MetricValues | null): string[][] =>
    values ? [[name, ...metrics.map((metric) => values[metric]?.toFixed(1) ?? "-"), ""]] : [];
  const titles = metrics.map((metric) => metricTitle(metric).replace(/^(?!chrF)./, (first) => first.toUpperCase()));
  return [
    ["Parser", ...titles, "Runs"],
    ...parsers.map((scores) => [
      scores.parser,
      ...metrics.map((metric) => cell(scores, metric)),
      scores.failed > 0 ? `${scores.finished}, ${scores.failed} failed` : String(scores.finished),
    ]),
    ...rival("(constant answer)", baseline),
    ...rival("(unchanged input)", unchangedInput),
  ];
}

/** Each pair both ways round. */
export function bothWays({ pairs }: ModelFigures): ModelFigures["pairs"] {
  return pairs.flatMap((pair) => [
    pair,
    { ...pair, parser: pair.other, other: pair.parser, wins: 100 - pair.wins, difference: -pair.difference },
  ]);
}

/** The names of the parsers that have a score. */
export function scoredParsers({ parsers }: Pick<ModelFigures, "parsers">): string[] {
  return parsers.filter(({ finished }) => finished > 0).map(({ parser }) => parser);
}

/** The finished runs of a parser that have collapsed, or do not beat the baseline. */
export function unlearnedRuns({ runs }: Pick<ModelFigures, "runs">, parser: string): FinishedRun[] {
  return runs.flatMap((run) => (run.parser === parser && run.status === "finished" && learnedNothing(run) ? run : []));
}

/** The names of the parsers that have a score, and whose every run has learned something. */
export function comparedParsers(model: Pick<ModelFigures, "parsers" | "runs">): string[] {
  return scoredParsers(model).filter((parser) => unlearnedRuns(model, parser).length === 0);
}

/** A star marks a difference that is beyond the noise between seeds. */
export function winText({ wins, isBeyondNoise }: ModelFigures["pairs"][number]): string {
  // Halves round away from 50, so that a pair's two cells add up to 100.
  const rounded = 50 + Math.sign(wins - 50) * Math.round(Math.abs(wins - 50));
  return `${rounded}%${isBeyondNoise ? "*" : ""}`;
}
