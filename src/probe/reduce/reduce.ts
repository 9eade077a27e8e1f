import { TreemillError, UsageError } from "../../core/errors.js";
import type { Model } from "../../models/model.js";
import { reducePage } from "../report/reduce-page.js";
import type { ReduceReport, Reduction } from "../report/types.js";
import { ResultFolder } from "../../report/result-folder.js";
import { probing, type ProbeOptions } from "../probe.js";
import type { JudgeOptions } from "./judge.js";
import { keyFeatures } from "./key-features.js";
import { algorithms, reduceOne, USUAL_BUDGET } from "./reduce-one.js";

export interface ReduceOptions extends ProbeOptions, Partial<JudgeOptions> {
  /** By default `syntax`. */
  readonly algorithm?: keyof typeof algorithms;
  /** A key feature is in at least this share of a label's reduced programs. By default a half. */
  readonly keyShare?: number;
  /** Gets each result as it comes, and a report at the end. */
  readonly outputDir?: string;
  readonly onReduction?: (reduction: Reduction) => void;
}

/** Shrinks each function as far as the model's prediction stays the same. */
export async function reduce(
  model: Model,
  sources: readonly string[],
  options: ReduceOptions = {},
): Promise<{ readonly report: ReduceReport; readonly reductions: readonly Reduction[] }> {
  const { algorithm = "syntax", budget = USUAL_BUDGET, allowBroken } = options;
  if (!Object.hasOwn(algorithms, algorithm))
    throw new UsageError(`algorithm must be one of: ${Object.keys(algorithms).join(", ")}.`);
  if (allowBroken && algorithm === "syntax")
    throw new UsageError("--allow-broken goes with the algorithms token and char.");
  const folder = new ResultFolder(options.outputDir, "reduction");
  return probing(model, sources, options, async (probe) => {
    const reductions: Reduction[] = [];
    for (const [at, own] of probe.cases.entries()) {
      const reduction = await reduceOne(probe, own, algorithm, { budget, allowBroken });
      if (reduction) {
        reductions.push(reduction);
        folder.add(reduction);
        options.onReduction?.(reduction);
      }
      options.onProgress?.({ done: at + 1, total: probe.cases.length });
    }
    if (reductions.length === 0) throw new TreemillError(`Nothing in ${sources.join(", ")} could be reduced.`);
    const mean = (valueOf: (reduction: Reduction) => number): number =>
      reductions.reduce((sum, own) => sum + valueOf(own), 0) / reductions.length;
    const report: ReduceReport = {
      reduction: folder.stamp,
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
    await folder.finish(report, () => reducePage(report, reductions));
    return { report, reductions };
  }).finally(() => folder.close());
}
