import { messageOf, UsageError } from "../../core/errors.js";
import { DATASET } from "../../dataset/dataset-kind.js";
import { DamagedRun } from "../../runtime/output/resume.js";
import { openMiningOutput, protectSources } from "../mining-output.js";
import { prepareParser } from "../../languages/parsers.js";
import { hashOf } from "../../runtime/slurm/job-folder.js";
import { treemillCommand, type Job } from "../../runtime/slurm/job.js";
import { inherit } from "../../runtime/slurm/resources.js";
import { runWork } from "../../runtime/slurm/run-work.js";
import type { SlurmOptions, SlurmOutcome } from "../../runtime/slurm/work.js";
import { estimateBatches } from "../batches.js";
import { asWritten, resolveConfig } from "../settings/resolve.js";
import type { Config, ConfigInput } from "../settings/types.js";
import type { MineOptions, MineResult } from "../mine.js";
import { openInputs, readingOptions } from "../open-inputs.js";
import { languagesFor, parserFor } from "../parser-choice.js";
import { decidingKeys } from "../resume/changes.js";
import { readIdentity } from "../resume/identity.js";
import { Listing } from "../resume/listing.js";
import { reopenShard } from "../shards/shard-files.js";
import type { Inputs } from "../../inputs/inputs.js";
import { loadSteps } from "../steps.js";
import { checkEarlierWork } from "./earlier-work.js";
import { MiningFiles, type Orders } from "./mining-files.js";
import { DEFAULT_SHARDS } from "../../config/slurm/schema.js";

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
  const files = new MiningFiles(outputDir);
  const shards = slurm.shards ?? DEFAULT_SHARDS;
  // Jobs that are in the queue keep their own number.
  let orders = files.orders();
  let [startsAnew, wasFinished] = [false, false];
  let toCheck: ReturnType<MiningFiles["shards"]> = [];
  return runWork(
    {
      folder: files,
      settings: slurm,
      key: hashOf([decidingKeys(config), config.input]),
      ifTooMany: (most) => `Set slurm.shards to ${most} or fewer.`,
      async plan() {
        const force = options.force || orders?.replaces !== undefined;
        const output = openMiningOutput(outputDir, DATASET, config, { ...options, force, resume: true });
        const steps = await loadSteps(config);
        const inputs = await openInputs(
          config.input,
          readingOptions(config, steps, languagesFor(config)),
          config,
          steps,
        );
        protectSources(output, inputs);
        startsAnew = !goesOn(() => checkEarlierWork(files, config, new Listing(inputs), shards), options);
        const isMerged = !startsAnew && files.hasDataset();
        const replaces = startsAnew ? files.manifestTime() : isMerged ? undefined : orders?.replaces;
        const { otherFiles, excluded } = inputs.leftovers;
        orders = { shards, replaces, noun: inputs.noun, otherFiles, excluded };
        // Shards beside a dataset are those of a merge that was stopped as it deleted them.
        wasFinished = isMerged && files.shards().length === 0;
        if (wasFinished) return [];
        const indices = [...Array(shards).keys()];
        toCheck = startsAnew || isMerged ? [] : files.shardsToCheck(inputs.leftovers);
        const isDone = (index: number): boolean =>
          files.shareOf("shard", { index, count: shards }) === 1 && !toCheck.some((shard) => shard.index === index);
        const toMine = indices.filter((index) => startsAnew || !isDone(index));
        if (toMine.length === shards) warnOfIdleShards(inputs, shards, options);
        if (!options.dryRun) await installParsers(config, inputs, options);
        return jobsFor(isMerged ? [] : toMine, config, orders, files, options);
      },
      async prepare() {
        if (startsAnew) await files.removeShards();
        for (const { folder } of toCheck) reopenShard(folder);
        await files.giveOrders(orders as Orders, asWritten(config));
      },
      shareOf: (role, index = 0) => files.shareOf(role, { index, count: orders?.shards ?? shards }),
      async result() {
        if (!files.hasDataset()) return undefined;
        const { noun, otherFiles, excluded, shards: count } = (orders ?? files.orders()) as Orders;
        const submittedAt = Date.parse(files.submission()?.time ?? "");
        const seconds = wasFinished ? 0 : Math.max(0, files.manifestTime() - submittedAt) / 1000;
        return {
          outputDir,
          ...(await files.written()),
          wasFinished,
          noun,
          otherFiles,
          excluded,
          shards: count,
          seconds,
        };
      },
    },
    options,
  );
}

/** `force` starts anew; with `resume` too, only if `check` refuses. */
function goesOn(check: () => void, { force, resume }: MineOnSlurmOptions): boolean {
  if (force && !resume) return false;
  try {
    check();
    return true;
  } catch (error) {
    if (force && (error instanceof UsageError || error instanceof DamagedRun)) return false;
    throw error;
  }
}

function warnOfIdleShards(inputs: Inputs, shards: number, { onWarning }: SlurmOptions): void {
  if (estimateBatches(inputs) < shards)
    onWarning?.(`The input is too small to keep ${shards} shards busy. A lower slurm.shards would do.`);
}

/** Into the cache, since a compute node often has no network. */
async function installParsers(config: Config, inputs: Inputs, options: SlurmOptions): Promise<void> {
  const listed = new Set(inputs.listed.map(({ language }) => language));
  // The languages of a table or an archive show only as it is read.
  const isStreamed = inputs.named.some(({ kind }) => kind === "table" || kind === "archive");
  const warnings = new Set<string>();
  const notices = { onNotice: options.onNotice, onWarning: (warning: string) => void warnings.add(warning) };
  for (const { name: language } of languagesFor(config)) {
    if (!isStreamed && !listed.has(language)) continue;
    const parser = parserFor(config, language);
    await prepareParser(parser.name, language, parser, notices).catch((error: unknown) => {
      if (listed.has(language)) throw error;
      warnings.add(`If the input has ${language}, the jobs will fail. ${messageOf(error)}`);
    });
  }
  for (const warning of warnings) options.onWarning?.(warning);
}

function jobsFor(
  indices: readonly number[],
  { slurm = {} }: Config,
  { shards, replaces }: Orders,
  files: MiningFiles,
  { checkpointSeconds }: MineOnSlurmOptions,
): Job[] {
  const pace = checkpointSeconds === undefined ? [] : ["--checkpoint-seconds", String(checkpointSeconds)];
  const shard: Job = {
    role: "shard",
    tasks: indices.map((index) => ({ title: `shard ${index}`, index })),
    resources: slurm,
    configKey: "slurm",
    command: treemillCommand(
      "mine",
      files.configFile,
      "--output",
      files.path,
      "--shard",
      { afterIndex: `/${shards}` },
      "--resume",
      ...pace,
    ),
  };
  // --resume would take an old dataset of the same config and input for the work done.
  const resumes = !replaces || readIdentity(files.unfinished) !== undefined;
  const reuse = [...(resumes ? ["--resume"] : []), ...(replaces === undefined ? [] : ["--force"])];
  const merge: Job = {
    role: "merge",
    tasks: [{ title: "merge" }],
    resources: inherit(slurm, slurm.merge),
    configKey: slurm.merge ? "slurm.merge" : "slurm",
    after: { shard: "afterok" },
    command: treemillCommand("merge", files.path, "--output", files.root, ...reuse, "--delete-shards", ...pace),
  };
  return indices.length > 0 ? [shard, merge] : [merge];
}
