import { resolve } from "node:path";
import { TreemillError, UsageError } from "../../core/errors.js";
import { findNamed } from "../../core/names.js";
import { suggest } from "../../core/suggest.js";
import { findLanguageAmong } from "../../languages/registry.js";
import type { Manifest } from "../manifest.js";
import { code2seq } from "./code2seq.js";
import { code2vec } from "./code2vec.js";
import { exportedHoldouts, type ExportLimits, type ExportTarget } from "./target.js";

const targets = [code2seq, code2vec];

const limitFlags: Record<keyof ExportLimits, string> = {
  maxContexts: "--max-contexts",
  maxTrainContexts: "--max-train-contexts",
  maxTokens: "--max-tokens",
  maxPaths: "--max-paths",
  maxLabels: "--max-labels",
};

/** A limit that is left out has the original's default. */
export interface ExportOptions extends Partial<ExportLimits> {
  /** `code2seq` or `code2vec`. */
  readonly to: string;
  /** What the files' paths start with: `out/java` gives `out/java.train.c2s`. */
  readonly output: string;
  /** Needed only where the dataset has several. */
  readonly language?: string;
  /** Decides the order of the training samples, and which contexts are kept. */
  readonly seed?: number;
  /** Replaces an earlier export. */
  readonly force?: boolean;
}

export interface ResolvedExport {
  readonly target: ExportTarget;
  readonly prefix: string;
  readonly limits: ExportLimits;
  readonly seed: number;
}

export function resolveExport(options: ExportOptions): ResolvedExport {
  const target = findNamed(options.to, targets);
  if (!target) {
    const names = targets.map(({ name }) => name);
    throw new UsageError(`treemill cannot export to "${options.to}". ${suggest(options.to, names)}`);
  }
  if (/(^|[/\\])\.{0,2}$/.test(options.output)) {
    throw new UsageError(`The output "${options.output}" must end in the start of a file name, as in out/java.`);
  }
  const { seed = 0 } = options;
  checkWholeNumber("--seed", seed, 0);
  return { target, prefix: resolve(options.output), limits: limitsOf(options, target), seed };
}

function limitsOf(options: ExportOptions, { name, defaults }: ExportTarget): ExportLimits {
  const limit = (key: keyof ExportLimits, least = 1): number => {
    const given = options[key];
    if (given === undefined) return Math.max(defaults[key] ?? Infinity, least);
    if (defaults[key] === undefined) throw new UsageError(`${name} has no use for ${limitFlags[key]}. Leave it out.`);
    checkWholeNumber(limitFlags[key], given, least);
    return given;
  };
  const maxContexts = limit("maxContexts");
  const maxTrainContexts = limit("maxTrainContexts", maxContexts);
  return {
    maxContexts,
    maxTrainContexts: defaults.maxTrainContexts === undefined ? maxContexts : maxTrainContexts,
    maxTokens: limit("maxTokens"),
    maxPaths: limit("maxPaths"),
    maxLabels: limit("maxLabels"),
  };
}

function checkWholeNumber(flag: string, value: number, least: number): void {
  if (Number.isSafeInteger(value) && value >= least) return;
  const why = flag === limitFlags.maxTrainContexts ? `, which is ${limitFlags.maxContexts}` : "";
  throw new UsageError(`${flag} must be a whole number of at least ${least}${why}.`);
}

/** The language to export. Refuses a dataset that the trainer could not use. */
export function checkDataset(folder: string, manifest: Manifest, target: ExportTarget, wanted?: string): string {
  const storages = manifest.storages.map(({ config }) => config.name);
  if (!storages.includes(target.storage)) {
    throw new TreemillError(
      `An export to ${target.name} needs the ${target.storage} storage, and ${folder} has: ${storages.join(", ")}. Mine it again with --set storage=${target.storage}.`,
    );
  }

  const languages = Object.keys(manifest.holdouts);
  const language = wanted === undefined ? languages.length === 1 && languages[0] : findLanguageAmong(wanted, languages);
  if (!language)
    throw new UsageError(`Choose one of the languages of ${folder} with --language: ${languages.join(", ")}.`);

  const lacking = exportedHoldouts.filter((holdout) => !manifest.holdouts[language][holdout]);
  if (lacking.length > 0) {
    throw new TreemillError(
      `${folder} has no ${language} samples in: ${lacking.join(", ")}. Put sources in folders named train, val and test, and mine the folder that holds them.`,
    );
  }
  return language;
}
