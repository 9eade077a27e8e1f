import type { MiningSlurm } from "../../config/slurm/schema.js";
import type { StepConfig, OptionsOf } from "../../core/step.js";
import type { Columns, Input } from "../../inputs/input.js";
import type { LeftOutKind } from "../../inputs/left-out/kinds.js";
import type { Drops } from "../../parsers/syntax.js";
import type { Normalization } from "../../tree/normalization.js";
import type { deduplicateShape, limitsShape } from "./schema.js";

export interface ParserSettings extends Drops, StepConfig {
  /** Null for every language found. */
  readonly languages: readonly string[] | null;
  /** Null for each language's own default. */
  readonly onSyntaxError: "skip" | "fail" | "keep" | null;
}

/** The shares add up to 1. */
export interface Split {
  readonly train: number;
  readonly val: number;
  readonly test: number;
  readonly by: "auto" | "project" | "file" | "row";
}

export type Deduplication = OptionsOf<typeof deduplicateShape>;

/** Null means no limit. */
export type MiningLimits = OptionsOf<typeof limitsShape>;

/** How to mine, checked and with every default filled in. Plain data. */
export interface Settings {
  readonly preset: "astminer" | null;
  readonly plugins: readonly string[];
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly leaveOut: readonly LeftOutKind[];
  readonly columns: Columns;
  /** Absent if there are none. */
  readonly carry?: readonly string[];
  readonly parser: ParserSettings;
  readonly label: StepConfig;
  readonly filters: readonly StepConfig[];
  /** With a list, each storage gets a folder of its name. */
  readonly storage: StepConfig | readonly StepConfig[];
  readonly deduplicate: Deduplication | null;
  readonly split: Split | null;
  readonly compressBeforeSaving: boolean;
  readonly gzip: boolean;
  readonly normalization: Normalization;
  readonly encoding: string;
  readonly numOfThreads: number;
  readonly seed: number;
  readonly collectMetadata: boolean;
  readonly limits: MiningLimits;
}

/** Settings, with what to mine and where to put it. */
export interface Config extends Settings {
  readonly input: readonly Input[];
  readonly outputDir: string;
  /** Says where the work is done. It does not affect the dataset. */
  readonly slurm?: MiningSlurm;
}

/** A step's name, or its name beside its options. */
export type StepInput = string | Partial<StepConfig>;

/** Settings as a user writes them. */
export interface SettingsInput extends Partial<
  Omit<Settings, "parser" | "label" | "filters" | "storage" | "limits" | "split" | "deduplicate">
> {
  readonly parser?: string | Partial<ParserSettings>;
  readonly label?: StepInput;
  readonly filters?: readonly StepInput[];
  readonly storage?: StepInput | readonly StepInput[];
  readonly limits?: Partial<MiningLimits>;
  readonly split?: boolean | string | readonly number[] | Partial<Split> | null;
  readonly deduplicate?: boolean | Deduplication["name"] | Partial<Deduplication> | null;
}

/** A config as a user writes it: the keys of the YAML file. */
export type ConfigInput = SettingsInput &
  Pick<Config, "outputDir" | "slurm"> &
  ({ readonly inputDir: string } | { readonly input: Input | readonly Input[] });
