import { resolve } from "node:path";
import { TreemillError, UsageError } from "../../core/errors.js";
import { findNamed } from "../../core/names.js";
import { suggest } from "../../core/suggest.js";
import { findLanguageAmong } from "../../languages/registry.js";
import { defaultLanguages, type Manifest } from "../manifest.js";
import { openDataset, type Dataset } from "../open-dataset.js";
import { exportedHoldouts, type ExportLimits, type ExportTarget } from "./target.js";
import { exportTargets } from "./targets.js";

/** A limit that is left out has the original's default. */
export interface ExportOptions extends Partial<ExportLimits> {
  /** `code2seq`, `code2vec`, `jetbrains-code2seq` or `embeddings-for-trees`. */
  readonly to: string;
  /** What the files' paths start with: `out/java` gives `out/java.train.c2s`. For JetBrains' trainers, a folder. */
  readonly output: string;
  /** Needed only where the dataset has several. */
  readonly language?: string;
  /** Decides the order of the training samples, and which contexts are kept. */
  readonly seed?: number;
  /** Replaces an earlier export. */
  readonly force?: boolean;
}

/** An export whose options and dataset have been checked. */
export interface ExportPlan {
  readonly target: ExportTarget;
  /** Absolute. */
  readonly output: string;
  readonly limits: ExportLimits;
  readonly seed: number;
  readonly dataset: Dataset;
  readonly storage: string;
  readonly language: string;
}

export function planExport(folder: string, options: ExportOptions): ExportPlan {
  const { to, output, seed = 0 } = options;
  const target = findNamed(to, exportTargets);
  if (!target) {
    const names = exportTargets.map(({ name }) => name);
    throw new UsageError(`treemill cannot export to "${to}". ${suggest(to, names)}`);
  }
  if (!target.isFolder && /(^|[/\\])\.{0,2}$/.test(output)) {
    throw new UsageError(`The output "${output}" must end in the start of a file name, as in out/java.`);
  }
  checkWholeNumber("seed", seed, 0);
  const limits = limitsOf(options, target);
  const dataset = openDataset(folder);
  const storage = chooseStorage(folder, dataset.manifest, target);
  const language = chooseLanguage(folder, dataset.manifest, options.language);
  return { target, output: resolve(output), limits, seed, dataset, storage, language };
}

function limitsOf(options: ExportOptions, { name, defaults }: ExportTarget): ExportLimits {
  const limit = (key: keyof ExportLimits, least = 1): number => {
    const given = options[key];
    if (given === undefined) return Math.max(defaults[key] ?? Infinity, least);
    if (defaults[key] === undefined) throw new UsageError(`${name} has no use for ${flagOf(key)}. Leave it out.`);
    checkWholeNumber(key, given, least);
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

function checkWholeNumber(key: keyof ExportOptions, value: number, least: number): void {
  if (Number.isSafeInteger(value) && value >= least) return;
  const why = key === "maxTrainContexts" ? ", which is --max-contexts" : "";
  throw new UsageError(`${flagOf(key)} must be a whole number of at least ${least}${why}.`);
}

function flagOf(key: keyof ExportOptions): string {
  return `--${key.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
}

function chooseStorage(folder: string, manifest: Manifest, { name, storages }: ExportTarget): string {
  const present = manifest.storages.map(({ config }) => config.name);
  const storage = storages.find((one) => present.includes(one));
  if (storage) return storage;
  const flag = storages[0].includes(" ") ? `'${storages[0]}'` : storages[0];
  throw new TreemillError(
    `An export to ${name} needs the ${storages.join(" or ")} storage, and ${folder} has: ${present.join(", ")}. Mine it again with --storage ${flag}.`,
  );
}

/** Refuses one that lacks a holdout. */
function chooseLanguage(folder: string, manifest: Manifest, wanted?: string): string {
  const languages = defaultLanguages(manifest);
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
