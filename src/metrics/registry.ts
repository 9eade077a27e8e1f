import { UsageError } from "../core/errors.js";
import { findNamed } from "../core/names.js";
import { suggest } from "../core/suggest.js";
import { accuracy } from "./accuracy.js";
import { chrf, chrfMean } from "./chrf.js";
import type { Metric } from "./metric.js";
import { f1, f1Mean, precision, recall } from "./subtoken-f1.js";

export { sampleChrf } from "./chrf.js";
export { sampleF1 } from "./subtoken-f1.js";

export const metrics: readonly Metric[] = [precision, recall, f1, f1Mean, chrf, chrfMean, accuracy];

export function findMetric(name: string): Metric {
  const metric = findNamed(name, metrics);
  if (metric) return metric;
  const names = metrics.map((known) => known.name);
  throw new UsageError(`There is no metric "${name}". ${suggest(name, names)}`);
}
