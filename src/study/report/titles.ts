import type { TreeMeasure } from "../../tree/metrics.js";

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
  auc: "AUC",
};

export function metricTitle(metric: string): string {
  return METRIC_TITLES[metric] ?? metric;
}
