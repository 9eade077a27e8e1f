import { DATASET, type SplitCounts } from "../dataset/manifest.js";
import type { SourceNoun } from "../inputs/source.js";
import { CorpusMiner, type MineOptions } from "./corpus-miner.js";
import { openMiningOutput, protectSources } from "./mining-output.js";
import { attemptRun } from "./resume/begin-run.js";
import { statsWarnings } from "./sample-stats.js";
import { resolveConfig } from "./settings/resolve.js";
import type { Config, ConfigInput } from "./settings/types.js";
import { spoolAll, SpooledBatches } from "./spooled-batches.js";
import { loadSteps } from "./steps.js";
import { writeDataset, type DatasetContent, type Written } from "./write-dataset.js";
import { needsWholeCorpus, writeSpooled } from "./write-spooled.js";

export interface MineResult extends Written {
  readonly outputDir: string;
  /** What `manifest.counts.files` counts. */
  readonly noun: SourceNoun;
  /** Files and rows in the input that are in no language being mined. */
  readonly otherFiles: number;
  /** Files and folders left out by `include` or `exclude`, or by default, as `.git` is. A folder counts as one. */
  readonly excluded: number;
  readonly threads: number;
  readonly seconds: number;
}

/** Mines a dataset. Throws a UsageError before anything is written, or a TreemillError if the run fails. */
export async function mine(input: ConfigInput | Config, options: MineOptions = {}): Promise<MineResult> {
  const startTime = performance.now();
  const config = await resolveConfig(input);
  const result = await attemptRun(config.outputDir, options, (own) => mineInto(config, own));
  return { ...result, seconds: (performance.now() - startTime) / 1000 };
}

async function mineInto(config: Config, options: MineOptions): Promise<Omit<MineResult, "seconds">> {
  const { outputDir } = config;
  const steps = await loadSteps(config);
  const output = openMiningOutput(outputDir, DATASET, config, options);
  const mining = await CorpusMiner.open(config, steps, options);
  protectSources(output, mining.inputs);
  const { warnings, threads } = mining;
  const { leftovers, noun } = mining.inputs;

  const fill: DatasetContent["fill"] = async (finalizer) => {
    const batches = mining.batches(finalizer.journal, outputDir);
    let split: SplitCounts | undefined;
    if (needsWholeCorpus(config) || !finalizer.resumes) {
      const spooled = new SpooledBatches([await spoolAll(finalizer.journal, batches)], mining.planned);
      split = await writeSpooled(finalizer, spooled, config, { ...options, onWarning: warnings.warn });
    } else {
      for await (const [{ language, holdout }, result] of batches) {
        finalizer.account(language, result);
        await finalizer.write(language, holdout, result);
      }
    }
    statsWarnings(finalizer.totals.stats, noun === "row").forEach(warnings.warn);
    return split;
  };
  const run = { ...mining.description, checkFinished: mining.checkFinished.bind(mining) };
  const content = { config, steps, skipped: leftovers.skipped, warnings, noun, fill, run };
  const written = await writeDataset(output, content, options);
  return { outputDir, ...written, noun, otherFiles: leftovers.otherFiles, excluded: leftovers.excluded, threads };
}
