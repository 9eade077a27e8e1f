import { rm } from "node:fs/promises";
import { DEFAULT_SHARDS } from "../../config/slurm/schema.js";
import { messageOf } from "../../core/errors.js";
import { DATASET } from "../../dataset/manifest.js";
import type { Skipped } from "../../dataset/metadata.js";
import { openDataset } from "../../dataset/open-dataset.js";
import type { Inputs } from "../../inputs/inputs.js";
import { prepareParser } from "../../languages/parsers.js";
import { hashOf } from "../../runtime/hash.js";
import { resumeOrRestart } from "../../runtime/output/resume.js";
import { jobLayout, readSubmission, type JobLayout } from "../../runtime/slurm/job-layout.js";
import type { Job } from "../../runtime/slurm/job.js";
import { inherit } from "../../runtime/slurm/resources.js";
import { runWorkflow } from "../../runtime/slurm/run-workflow.js";
import type { JobPlan, SlurmOptions, SlurmOutcome } from "../../runtime/slurm/workflow.js";
import { estimateBatches } from "../batches.js";
import type { MineOptions } from "../corpus-miner.js";
import type { MineResult } from "../mine.js";
import { openMiningOutput, protectSources } from "../mining-output.js";
import { openInputs } from "../open-inputs.js";
import { languagesFor, parserFor } from "../parser-choice.js";
import { decidingKeys } from "../resume/changes.js";
import { readIdentity } from "../resume/identity.js";
import { Listing } from "../resume/listing.js";
import { asWritten, resolveConfig } from "../settings/resolve.js";
import type { Config, ConfigInput } from "../settings/types.js";
import { reopenShard } from "../shards/shard-files.js";
import { loadSteps } from "../steps.js";
import { Warnings } from "../warnings.js";
import {
  checkEarlierWork,
  doubtfulShards,
  isMerged,
  jobConfigFile,
  manifestTime,
  readPlan,
  shardProgress,
  startedShards,
  unfinishedFolder,
  writePlan,
  type MiningPlan,
} from "./job-files.js";

const SKIPPED_SHOWN = 3;

/** Without `force`, it always resumes. */
export interface MineOnSlurmOptions
  extends SlurmOptions, Pick<MineOptions, "force" | "resume" | "checkpointSeconds" | "configFile"> {}

/** Its seconds run from the last submission to the end of the merge. */
export interface SlurmMineResult extends Omit<MineResult, "threads"> {
  readonly shards: number;
}

/** As `mine`, by an array of Slurm jobs that mine shards and a job that merges them. Throws a SlurmError if any fails. */
export async function mineOnSlurm(
  input: ConfigInput | Config,
  options: MineOnSlurmOptions = {},
): Promise<SlurmOutcome<SlurmMineResult>> {
  const config = await resolveConfig(input);
  const { outputDir, slurm = {} } = config;
  const layout = jobLayout(outputDir);
  const shards = slurm.shards ?? DEFAULT_SHARDS;
  // Jobs that are in the queue keep the number of shards that they were submitted with.
  let miningPlan = readPlan(layout);
  let wasFinished = false;

  async function plan(): Promise<JobPlan> {
    const force = options.force || miningPlan?.replaces !== undefined;
    const output = openMiningOutput(outputDir, DATASET, config, { ...options, force, resume: true });
    const steps = await loadSteps(config);
    const inputs = await openInputs(config, steps);
    protectSources(output, inputs);
    const startsAnew = await resumeOrRestart(outputDir, options, ({ force, resume }) => {
      if (force && !resume) return true;
      checkEarlierWork(layout, config, new Listing(inputs), shards);
      return false;
    });
    const hasDataset = !startsAnew && isMerged(layout);
    const replaces = startsAnew ? manifestTime(layout) : hasDataset ? undefined : miningPlan?.replaces;
    const { otherFiles, excluded } = inputs.leftovers;
    const planned = { shards, replaces, noun: inputs.noun, otherFiles, excluded };
    miningPlan = planned;
    const toCheck = startsAnew || hasDataset ? [] : doubtfulShards(layout, inputs.leftovers);
    const prepare = async (): Promise<void> => {
      if (startsAnew)
        for (const { folder } of startedShards(layout)) await rm(folder, { recursive: true, force: true });
      for (const { folder } of toCheck) reopenShard(folder);
      await writePlan(layout, planned, asWritten(config));
    };
    // Shards beside a dataset are those of a merge that was stopped as it deleted them.
    wasFinished = hasDataset && startedShards(layout).length === 0;
    if (wasFinished) return { jobs: [], prepare };

    const isDone = (index: number): boolean =>
      shardProgress(layout, { index, count: shards }) === 1 && !toCheck.some((shard) => shard.index === index);
    const toMine = [...Array(shards).keys()].filter((index) => startsAnew || !isDone(index));
    if (toMine.length === shards && estimateBatches(inputs) < shards)
      options.onWarning?.(`The input is too small to keep ${shards} shards busy. A lower slurm.shards would do.`);
    if (!options.dryRun) await installParsers(config, inputs, options);
    return { jobs: jobsFor(hasDataset ? [] : toMine, config, planned, layout, options), prepare };
  }

  async function result(): Promise<SlurmMineResult | undefined> {
    if (!isMerged(layout)) return undefined;
    const { noun, otherFiles, excluded, shards } = (miningPlan ?? readPlan(layout)) as MiningPlan;
    const submittedAt = Date.parse(readSubmission(layout)?.time ?? "");
    const seconds = wasFinished ? 0 : Math.max(0, manifestTime(layout) - submittedAt) / 1000;
    const dataset = openDataset(outputDir);
    const firstSkipped: Skipped[] = [];
    for await (const skipped of dataset.skipped()) if (firstSkipped.push(skipped) === SKIPPED_SHOWN) break;
    return {
      outputDir,
      manifest: dataset.manifest,
      firstSkipped,
      wasFinished,
      noun,
      otherFiles,
      excluded,
      shards,
      seconds,
    };
  }

  return runWorkflow(options, {
    layout,
    roles: ["shard", "merge"],
    progressLine: /^(\d+%|Mining )/,
    settings: slurm,
    key: hashOf([decidingKeys(config), config.input]),
    ifTooMany: (most) => `Set slurm.shards to ${most} or fewer.`,
    shareOf: (role, index = 0) =>
      role === "merge"
        ? Number(isMerged(layout))
        : shardProgress(layout, { index, count: miningPlan?.shards ?? shards }),
    plan,
    result,
  });
}

/** Installs into the shared cache now, since a compute node often has no network. */
async function installParsers(config: Config, inputs: Inputs, options: SlurmOptions): Promise<void> {
  const listed = new Set(inputs.listed.map(({ language }) => language));
  // The languages of a table or an archive show only as it is read.
  const isStreamed = inputs.named.some(({ kind }) => kind === "table" || kind === "archive");
  const { warn } = new Warnings(options.onWarning);
  const notices = { onNotice: options.onNotice, onWarning: warn };
  for (const { name: language } of languagesFor(config)) {
    if (!isStreamed && !listed.has(language)) continue;
    const parser = parserFor(config, language);
    await prepareParser(parser.name, language, parser, notices).catch((error: unknown) => {
      if (listed.has(language)) throw error;
      warn(`If the input has ${language}, the jobs will fail. ${messageOf(error)}`);
    });
  }
}

function jobsFor(
  indices: readonly number[],
  { slurm = {} }: Config,
  { shards, replaces }: MiningPlan,
  layout: JobLayout,
  { checkpointSeconds }: MineOnSlurmOptions,
): Job[] {
  const checkpoints = checkpointSeconds === undefined ? [] : ["--checkpoint-seconds", String(checkpointSeconds)];
  const part = ["--shard", { afterIndex: `/${shards}` }];
  const shard: Job = {
    role: "shard",
    tasks: indices.map((index) => ({ title: `shard ${index}`, index })),
    resources: slurm,
    configKey: "slurm",
    command: ["mine", jobConfigFile(layout), "--output", layout.path, ...part, "--resume", ...checkpoints],
  };
  // --resume would take an old dataset of the same config and input for the work done.
  const resumes = !replaces || readIdentity(unfinishedFolder(layout)) !== undefined;
  const reuse = [...(resumes ? ["--resume"] : []), ...(replaces === undefined ? [] : ["--force"])];
  const merge: Job = {
    role: "merge",
    tasks: [{ title: "merge" }],
    resources: inherit(slurm, slurm.merge),
    configKey: slurm.merge ? "slurm.merge" : "slurm",
    after: { shard: "afterok" },
    command: ["merge", layout.path, "--output", layout.root, ...reuse, "--delete-shards", ...checkpoints],
  };
  return indices.length > 0 ? [shard, merge] : [merge];
}
