import type { StudySlurm } from "../config/slurm/schema.js";
import type { Config, ConfigInput, ParserSettings, Settings, SettingsInput } from "../mine/settings/types.js";
import type { TrainingConfig } from "../models/config.js";

/** A parser or a model, with the name that it has in the report and in folders. */
export interface StudyEntry<Configuration> {
  readonly name: string;
  readonly config: Configuration;
}

export interface StudyModel extends StudyEntry<TrainingConfig> {
  /** The data decides `epochs`, and the config has only the most that they can be. */
  readonly fitsEpochs?: boolean;
  /** The keys of the config that are not defaults. */
  readonly writtenKeys: readonly string[];
}

/** Checked, and with every default filled in. Plain data. */
export interface Study extends Pick<Config, "input" | "outputDir"> {
  readonly parsers: readonly StudyEntry<Settings>[];
  readonly models: readonly StudyModel[];
  readonly seeds: readonly number[];
  readonly jobs: number;
  readonly example: string | null;
  readonly slurm?: StudySlurm;
}

/** One training run of a study. */
export interface RunName {
  readonly parser: string;
  readonly model: string;
  readonly seed: number;
}

/** Seed by seed, so that a study which is stopped early has whole comparisons. */
export function runNames({ seeds, models, parsers }: Study): RunName[] {
  return seeds.flatMap((seed) =>
    models.flatMap(({ name: model }) => parsers.map(({ name: parser }) => ({ parser, model, seed }))),
  );
}

export function runTitle({ parser, model, seed }: RunName): string {
  return `train ${model} on ${parser}, seed ${seed}`;
}

/** Stands for the epochs of a model with `fitsEpochs`. */
export const FITTED_EPOCHS = "default";

export function shownConfig({ config, fitsEpochs }: StudyModel): object {
  return fitsEpochs ? { ...config, epochs: FITTED_EPOCHS } : config;
}

/** The study as plain JSON, without the keys that only say where and how fast it runs. */
export function decidingStudyKeys(study: Study): object {
  const parsers = study.parsers.map(({ name, config }) => [name, { ...config, numOfThreads: 0 }] as const);
  const models = study.models.map((model) => [model.name, shownConfig(model)] as const);
  const { seeds, example } = study;
  return JSON.parse(
    JSON.stringify({ parsers: Object.fromEntries(parsers), models: Object.fromEntries(models), seeds, example }),
  ) as object;
}

/** The keys of a mining config that one parser of a study may have its own value for. */
export const OWN_SETTINGS = [
  "compressBeforeSaving",
  "normalization",
  "preset",
  "label",
  "filters",
  "limits",
  "storage",
] as const;

interface Named {
  readonly name: string;
  readonly as?: string;
}

type WithoutSlurm<Written> = Written extends unknown ? Omit<Written, "slurm"> : never;

/** A study as a user writes it: the keys of the YAML file. */
export type StudyInput = WithoutSlurm<ConfigInput> & {
  readonly parsers: readonly (
    string | (Named & Partial<ParserSettings> & Pick<SettingsInput, (typeof OWN_SETTINGS)[number]>)
  )[];
  readonly models?: readonly (string | (Named & Partial<TrainingConfig>))[];
  readonly seeds?: readonly number[];
  readonly jobs?: number;
  readonly example?: string;
  readonly slurm?: Omit<StudySlurm, "gpus"> & { readonly gpus?: number | string };
};
