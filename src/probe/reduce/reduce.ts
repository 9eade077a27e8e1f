import { TreemillError, UsageError } from "../../core/errors.js";
import type { Model } from "../../models/model.js";
import { reducePage } from "../report/pages.js";
import type { ReduceReport, Reduction } from "../report/types.js";
import { filesRead } from "../../evaluate/data-kinds.js";
import { reportVersion, withReport } from "../../report/write-report.js";
import { Probe, type ProbeOptions } from "../probe.js";
import type { TestOptions } from "./interestingness.js";
import { keyFeatures } from "./key-features.js";
import { algorithms, reduceOne, USUAL_BUDGET } from "./reduce-one.js";

export interface ReduceOptions extends ProbeOptions, Partial<TestOptions> {
  /** By default `syntax`. */
  readonly algorithm?: keyof typeof algorithms;
  /** A key feature is in at least this share of a label's reduced programs. By default a half. */
  readonly keyShare?: number;
  /** Gets each result as it comes, and a report at the end. */
  readonly outputDir?: string;
  readonly onReduction?: (reduction: Reduction) => void;
}

export interface ReduceResult {
  readonly report: ReduceReport;
  readonly reductions: readonly Reduction[];
}

/** Shrinks each function as far as the model's prediction stays the same. */
export async function reduce(
  model: Model,
  data: readonly string[],
  options: ReduceOptions = {},
): Promise<ReduceResult> {
  const { algorithm = "syntax", budget = USUAL_BUDGET, allowBroken } = options;
  if (!Object.hasOwn(algorithms, algorithm))
    throw new UsageError(`algorithm must be one of: ${Object.keys(algorithms).join(", ")}.`);
  if (allowBroken && algorithm === "syntax")
    throw new UsageError("--allow-broken goes with the algorithms token and char.");

  async function reduceAll(probe: Probe, addSample: (sample: Reduction) => void): Promise<ReduceResult> {
    const reductions: Reduction[] = [];
    for (const [at, example] of probe.examples.entries()) {
      const reduction = await reduceOne(probe, example, algorithm, { budget, allowBroken });
      if (reduction) {
        reductions.push(reduction);
        addSample(reduction);
        options.onReduction?.(reduction);
      }
      options.onProgress?.({ done: at + 1, total: probe.examples.length });
    }
    if (reductions.length === 0) throw new TreemillError(`Nothing in ${data.join(", ")} could be reduced.`);
    const mean = (valueOf: (reduction: Reduction) => number): number =>
      reductions.reduce((sum, own) => sum + valueOf(own), 0) / reductions.length;
    const report: ReduceReport = {
      reduction: reportVersion,
      model: model.description,
      algorithm,
      samples: reductions.length,
      means: {
        removed: mean(({ tokens }) => 100 * (1 - tokens.after / (tokens.before || 1))),
        candidates: mean(({ candidates }) => candidates),
        modelCalls: mean(({ modelCalls }) => modelCalls),
        seconds: mean(({ seconds }) => seconds),
      },
      outOfBudget: reductions.filter(({ outOfBudget }) => outOfBudget).length,
      labels: keyFeatures(reductions, options.keyShare),
      skipped: probe.skipped,
    };
    return { report, reductions };
  }
  return withReport(options.outputDir, {
    name: "reduction",
    inputs: () => filesRead(data, options.references, model.files),
    run: (addSample) =>
      Probe.run(model, data, { ...options, answers: "optional" }, (probe) => reduceAll(probe, addSample)),
    page: ({ report, reductions }) => reducePage(report, reductions),
  });
}
