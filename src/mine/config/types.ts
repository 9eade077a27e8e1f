import type { StepConfig } from "../../core/step.js";
import type { Drops } from "../../parsers/syntax.js";
import type { Normalization } from "../../tree/normalization.js";

export interface ParserSettings extends Drops, StepConfig {
  /** Null for every language found. */
  readonly languages: readonly string[] | null;
  readonly onSyntaxError: "skip" | "fail" | "keep";
}

/** Null means no limit. */
export interface Limits {
  readonly maxFileBytes: number | null;
  readonly maxParseSeconds: number | null;
  readonly maxTreeDepth: number | null;
  readonly maxPathContexts: number | null;
}

/** How to mine, checked and with every default filled in. Plain data. */
export interface Settings {
  readonly preset: "astminer" | null;
  readonly plugins: readonly string[];
  readonly parser: ParserSettings;
  readonly label: StepConfig;
  readonly filters: readonly StepConfig[];
  /** With a list, each storage gets a folder of its name. */
  readonly storage: StepConfig | readonly StepConfig[];
  readonly compressBeforeSaving: boolean;
  readonly normalization: Normalization;
  readonly encoding: string;
  readonly numOfThreads: number;
  readonly seed: number;
  readonly collectMetadata: boolean;
  readonly limits: Limits;
}

/** Settings, with what to mine and where to put it. */
export interface Config extends Settings {
  readonly input: readonly string[];
  readonly outputDir: string;
}

/** A step's name, or its name beside its options. */
export type StepInput = string | Partial<StepConfig>;

/** Settings as a user writes them. */
export interface SettingsInput extends Partial<Omit<Settings, "parser" | "label" | "filters" | "storage" | "limits">> {
  readonly parser?: string | Partial<ParserSettings>;
  readonly label?: StepInput;
  readonly filters?: readonly StepInput[];
  readonly storage?: StepInput | readonly StepInput[];
  readonly limits?: Partial<Limits>;
}

/** A config as a user writes it: the keys of the YAML file. */
export type ConfigInput = SettingsInput & { readonly outputDir: string } & (
    { readonly inputDir: string } | { readonly input: string | readonly string[] }
  );
