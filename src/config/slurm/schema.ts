import { z } from "zod";
import { wholeNumber, type OptionShape } from "../../core/step.js";
import type { Resources, SlurmSettings } from "../../runtime/slurm/resources.js";

/** The `slurm` section of a mining config. Its resources are each shard's. */
export interface MiningSlurm extends Omit<SlurmSettings, "gpus"> {
  /** By default 8. */
  readonly shards?: number;
  /** What differs for the merge job. */
  readonly merge?: Omit<Resources, "gpus">;
}

/** The `slurm` section of a study. Its resources are each training run's. */
export interface StudySlurm extends SlurmSettings {
  /** What differs for the jobs that mine and write the report. They get no GPU. */
  readonly mining?: Omit<Resources, "gpus">;
}

export const DEFAULT_SHARDS = 8;

// Slurm's own default for the jobs that it holds at once.
const MOST_SHARDS = 10_000;

const text = (description: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .regex(/^[^\p{Cc}]+$/u, "expected one line of text")
    .optional()
    .describe(description);

/** What any job may ask for. The cluster decides whatever is left out. */
export const resourcesShape = {
  partition: text("The partition, or several with commas between."),
  account: text("The account to charge."),
  qos: text("The quality of service."),
  time: text("The time limit of each task: `90m`, `12h`, `2d`, `12:00:00` or `1-12:00:00`."),
  memory: text("The memory of each task, with its unit: `500M`, `16G`."),
  cpus: wholeNumber(z, 1).optional().describe("The CPUs of each task, which its threads follow."),
  options: z.unknown().describe("Any other options of sbatch, by their long names. `true` gives a flag."),
} satisfies OptionShape;

export const resourcesAliases = { mem: "memory", cpusPerTask: "cpus" };

const sharedShape = {
  ...resourcesShape,
  maxRunning: wholeNumber(z, 1).optional().describe("The most tasks that run at once."),
  setup: z
    .array(z.string())
    .optional()
    .describe("Lines of bash that every job runs first, such as `module load java`."),
} satisfies OptionShape;

export const miningSlurmShape = {
  ...sharedShape,
  shards: wholeNumber(z, 1)
    .max(MOST_SHARDS, "expected at most 10,000")
    .default(DEFAULT_SHARDS)
    .describe("For `mine`: how many tasks share the input."),
  merge: z.unknown().describe("For `mine`: the keys from `partition` to `options` that differ for the merge job."),
} satisfies OptionShape;

export const studySlurmShape = {
  ...sharedShape,
  gpus: z
    .union([wholeNumber(z), z.string()], "expected a count, or a type and a count such as a100:1")
    .optional()
    .describe("For a study: the GPUs of each training run, as `1` or `a100:1`."),
  mining: z
    .unknown()
    .describe("For a study: the keys from `partition` to `options` that differ for the mining and report jobs."),
} satisfies OptionShape;

/** A section's shape with its inner sections spelled out, for editors. `inner` is the key of the other jobs' resources. */
export function wholeSlurmShape(shape: OptionShape, inner: string): OptionShape {
  const about = (key: string): string => shape[key].description ?? "";
  const value = z.union([z.string(), z.number()]);
  const anyOption = z.union([value, z.boolean(), z.null(), z.array(value)]);
  const options = z.record(z.string(), anyOption).describe(about("options")).optional();
  const setup = z.union([z.string(), z.array(z.string())]).optional();
  const resources = z.strictObject({ ...resourcesShape, options }).optional();
  return { ...shape, options, setup: setup.describe(about("setup")), [inner]: resources.describe(about(inner)) };
}
