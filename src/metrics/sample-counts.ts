import type { Notices } from "../languages/parsers.js";
import { codeBleu } from "./codebleu/codebleu.js";
import { checkPaired, type Measure, type Metric, type Reference } from "./metric.js";

export interface CountOptions extends Notices {
  /** For codebleu. */
  readonly language?: string;
}

/** One run under one metric. */
export interface ScoredSamples {
  readonly measure: Pick<Measure, "name">;
  readonly samples: number;
  /** Each sample counts as often as `times` says, by default once. */
  figure(times?: Int32Array): number;
  sampleFigures(): Float64Array;
  /** The component scores. */
  parts?(): Record<string, number | null> | undefined;
  /** With each group as one sample. */
  pooled(groupOf: Int32Array, groups: number): Pick<ScoredSamples, "figure">;
}

/** What a measure counted of each sample. */
export class SampleCounts implements ScoredSamples {
  /** One row of counts for each sample. */
  readonly cells: Float64Array;

  constructor(
    readonly measure: Measure,
    readonly samples: number,
  ) {
    this.cells = new Float64Array(samples * measure.width);
  }

  row(sample: number): Float64Array {
    const { width } = this.measure;
    return this.cells.subarray(sample * width, (sample + 1) * width);
  }

  /** The column sums. Each sample counts as often as `times` says, by default once. */
  sums(times?: Int32Array): Float64Array {
    const { cells, samples } = this;
    const { width } = this.measure;
    const sums = new Float64Array(width);
    for (let sample = 0; sample < samples; sample++) {
      const weight = times ? times[sample] : 1;
      if (weight > 0) for (let at = 0; at < width; at++) sums[at] += weight * cells[sample * width + at];
    }
    return sums;
  }

  figure(times?: Int32Array): number {
    return this.measure.figure(this.sums(times));
  }

  parts(): Record<string, number | null> | undefined {
    return this.measure.parts?.(this.sums());
  }

  sampleFigures(): Float64Array {
    const { measure } = this;
    return new Float64Array(this.samples).map(
      (_, sample) => measure.sampleFigure?.(this.row(sample)) ?? measure.figure(this.row(sample)),
    );
  }

  /** Adds up the rows of each group. */
  pooled(groupOf: Int32Array, groups: number): SampleCounts {
    const pooled = new SampleCounts(this.measure, groups);
    const { width } = this.measure;
    groupOf.forEach((group, sample) => {
      for (let at = 0; at < width; at++) pooled.cells[group * width + at] += this.cells[sample * width + at];
    });
    return pooled;
  }
}

export function countTexts(
  metric: Metric,
  predictions: readonly string[],
  references: readonly Reference[],
): SampleCounts {
  const counts = new SampleCounts(metric, references.length);
  references.forEach((reference, at) => metric.count(predictions[at], reference, counts.row(at)));
  return counts;
}

export async function countSamples(
  measure: Measure,
  predictions: readonly string[],
  references: readonly Reference[],
  options: CountOptions = {},
): Promise<SampleCounts> {
  checkPaired(predictions, references);
  if (measure !== codeBleu) return countTexts(measure as Metric, predictions, references);
  const counts = new SampleCounts(measure, references.length);
  const { CodeBleuCounter } = await import("./codebleu/counter.js");
  const counter = await CodeBleuCounter.open(options.language, options);
  try {
    for (const [at, reference] of references.entries()) await counter.count(predictions[at], reference, counts.row(at));
  } finally {
    await counter.close();
  }
  return counts;
}
