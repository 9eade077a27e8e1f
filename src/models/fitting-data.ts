// Finds the part of a dataset that a model can read, or says what to do.
import { TreemillError } from "../core/errors.js";
import { findName } from "../core/names.js";
import { defaultLanguages, type Manifest } from "../dataset/manifest.js";
import { holdouts, type Holdout } from "../dataset/sample.js";
import { holdoutOfFolder } from "../inputs/holdouts.js";
import { findLanguageAmong } from "../languages/registry.js";

export function chooseStorage(folder: string, manifest: Manifest, model: string, readable: readonly string[]): string {
  const present = manifest.storages.map(({ config }) => config.name);
  const storage = readable.find((name) => present.includes(name));
  if (storage) return storage;
  throw new TreemillError(
    `${model} reads the storage ${quoted(readable, " or ")}, but ${folder} has ${quoted(present, " and ")}. Mine it again with --storage '${readable[0]}'.`,
  );
}

// Many a project has a few scripts beside its own language.
const MAIN_SHARE = 0.9;

export function chooseLanguage(
  folder: string,
  manifest: Manifest,
  wanted: string | null,
  flag = "--set language=NAME",
): string {
  const present = defaultLanguages(manifest);
  const isMain = (name: string): boolean =>
    Object.values(manifest.holdouts[name]).reduce((sum, count) => sum + count, 0) >=
    MAIN_SHARE * manifest.counts.samples.written;
  const language = wanted === null ? present.find(isMain) : findLanguageAmong(wanted, present);
  if (language) return language;
  const problem = wanted === null ? `has several languages; pick one with ${flag}` : `has no ${wanted}`;
  throw new TreemillError(`${folder} ${problem}. It has: ${present.join(", ")}.`);
}

export function filledHoldouts(manifest: Manifest, language: string): Holdout[] {
  return holdouts.filter((holdout) => manifest.holdouts[language][holdout]);
}

/** By default `test`, or `data` where there is no split. */
export function chooseHoldout(folder: string, present: readonly Holdout[], wanted: string | undefined): Holdout {
  const unsplit = present.length === 0 || present.includes("data");
  const name = wanted === undefined ? (unsplit ? "data" : "test") : (holdoutOfFolder(wanted) ?? wanted);
  const holdout = findName(name, present.length > 0 ? present : ["data"]) as Holdout | undefined;
  if (holdout) return holdout;
  throw new TreemillError(`${lacksHoldout(folder, present, name)} Name one with --holdout.`);
}

/** The start of a message about a holdout that is missing or empty. */
export function lacksHoldout(folder: string, present: readonly string[], holdout: string): string {
  return `${folder} has no samples in a "${holdout}" holdout, only in ${quoted(present, " and ")}.`;
}

export function quoted(names: readonly string[], joint: string): string {
  return names.map((name) => `"${name}"`).join(joint);
}
