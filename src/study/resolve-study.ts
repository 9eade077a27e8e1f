import { Checker, isMapping, itemsOf, keyIn, valueIn, type KeyPath, type Locate } from "../config/checker.js";
import type { Override } from "../config/overrides.js";
import { readConfig } from "../config/read-config.js";
import { checkStudySlurm } from "../config/slurm/config.js";
import { findName } from "../core/names.js";
import type { StepConfig } from "../core/step.js";
import { storages } from "../dataset/storages/registry.js";
import { checkPlaces, checkSettings } from "../mine/settings/resolve.js";
import type { Config, Settings } from "../mine/settings/types.js";
import { trainingAliases, type TrainingConfig } from "../models/config.js";
import { kindOf, storagesOf } from "../models/registry.js";
import { checkModel, leavesEpochsOpen } from "../models/resolve-config.js";
import { entryShape, studyShape, unchecked } from "./study-schema.js";
import { OWN_SETTINGS, type Study, type StudyEntry, type StudyModel } from "./study.js";

type Mapping = Record<string, unknown>;

const STUDY_KEYS = Object.keys(studyShape);
const ENTRY_KEYS = Object.keys(entryShape);
const MOST_PARSERS = 40;

// Checking a study again would apply a plugin's transforms twice.
const resolved = new WeakSet<object>();

/** Reads and checks a YAML study. */
export async function loadStudy(file: string, overrides: readonly Override[] = []): Promise<Study> {
  return resolveStudy(...(await readConfig(file, overrides, '"inputDir: corpus" and "parsers: [tree_sitter, jdt]"')));
}

/** Checks a study and fills in its defaults. Throws a UsageError that lists every problem. */
export async function resolveStudy(input: unknown, locate: Locate = () => undefined): Promise<Study> {
  if (isMapping(input) && resolved.has(input)) return input as unknown as Study;
  const written = isMapping(input) ? input : {};
  const at = (key: string): KeyPath => [keyIn(written, key) ?? key];
  const checker = new Checker(locate);
  const [own, mining] = partition(written, STUDY_KEYS);
  const section = checker.section(studyShape, own, []);
  const { seeds, jobs, example } = section;
  const slurm = checkStudySlurm(section.slurm, at("slurm"), checker);

  const models = itemsOf(section.models ?? [], at("models")).flatMap(
    ([item, path]) => checkModelEntry(item, path, checker) ?? [],
  );
  const items = itemsOf(section.parsers ?? [], at("parsers"));
  if (items.length === 0) checker.report([], '"parsers" is required: a list such as [tree_sitter, jdt].');
  if (items.length > MOST_PARSERS) {
    checker.report(at("parsers"), `a study takes up to ${MOST_PARSERS} parsers, not ${items.length}.`);
    checker.throwIfWrong();
  }
  const shared = mining[keyIn(mining, "parser") ?? "parser"];
  if (shared != null && (!isMapping(shared) || keyIn(shared, "name"))) {
    checker.report(
      at("parser"),
      'a study names its parsers under "parsers". Keep here only the options that they all share.',
    );
  }
  const entries: StudyEntry<Settings & Partial<Config>>[] = [];
  for (const [item, path] of items) entries.push(await checkParserEntry(mining, item, path, models, checker));
  if (seeds) checkSeeds(own[at("seeds")[0]], seeds, at("seeds"), checker);
  checker.throwIfWrong();

  checkNamesDiffer(entries, at("parsers"), checker);
  checkNamesDiffer(models, at("models"), checker);
  const { input: paths, outputDir, seed } = entries[0].config;
  checkPlaces(written, { input: paths, outputDir }, checker, "the datasets and the report");
  checker.throwIfWrong();
  const parsers = entries.map(({ name, config }) => ({
    name,
    config: partition({ ...config }, ["input", "outputDir", "slurm"])[1] as unknown as Settings,
  }));
  const study = { input: paths, outputDir, parsers, models, seeds: seeds ?? [seed], jobs, example, slurm } as Study;
  resolved.add(study);
  return study;
}

/** The keys that are among `keys`, however they are spelled, and the others. */
function partition(mapping: Mapping, keys: readonly string[]): [Mapping, Mapping] {
  const part = (isListed: boolean): Mapping =>
    Object.fromEntries(Object.entries(mapping).filter(([key]) => Boolean(findName(key, keys)) === isListed));
  return [part(true), part(false)];
}

function overlay(under: Mapping, over: Mapping): Mapping {
  return { ...partition(under, Object.keys(over))[1], ...over };
}

/** Makes a mining config of the study's keys and the entry's, and reports each problem where it was written. */
async function checkParserEntry(
  mining: Mapping,
  item: unknown,
  path: KeyPath,
  models: readonly StudyEntry<TrainingConfig>[],
  checker: Checker,
): Promise<StudyEntry<Settings & Partial<Config>>> {
  const [naming, rest] = partition(isMapping(item) ? item : { name: item }, ENTRY_KEYS);
  const [settings, options] = partition(rest, OWN_SETTINGS);
  const parserKey = keyIn(mining, "parser") ?? "parser";
  const shared = mining[parserKey];
  // A mining config with no parser name means tree_sitter, but in a list of parsers a missing name is a mistake.
  const nameKey = keyIn(options, "name") ?? "name";
  const parser = overlay(isMapping(shared) ? shared : {}, { ...options, [nameKey]: options[nameKey] ?? false });
  const written = { ...overlay(mining, settings), [parserKey]: parser };

  const partChecker = checker.forPart(([key, ...inner]) => {
    if (key === undefined) return [];
    if (key !== parserKey) return key in settings ? [...path, key, ...inner] : [key, ...inner];
    if (inner.length > 0 && !(inner[0] in options)) return [key, ...inner];
    return isMapping(item) ? [...path, ...inner] : path;
  });
  const others = { top: unchecked(STUDY_KEYS), parser: unchecked([...ENTRY_KEYS, ...OWN_SETTINGS]) };
  const config = await checkSettings(written, partChecker, others);
  const hasStorage = written[keyIn(written, "storage") ?? "storage"] != null;
  return {
    name: checker.section(entryShape, naming, path).as ?? config.parser?.name,
    config: { ...config, storage: storagesFor(models, hasStorage ? config.storage : [], checker) },
  };
}

/** Those that were asked for, and one for each model that can read none of them. */
function storagesFor(
  models: readonly StudyEntry<TrainingConfig>[],
  asked: Settings["storage"],
  checker: Checker,
): Settings["storage"] {
  const chosen = [asked ?? []].flat();
  // Each model gets its own first choice of storage. If it shared another model's, adding that model would change its data.
  const missing = models
    .map(({ config }) => storagesOf(config))
    .filter((readable) => !chosen.some(({ name }) => readable.includes(name)))
    .map(([firstChoice]) => firstChoice);
  if (chosen.length + missing.length === 0) missing.push("json AST");
  for (const name of new Set(missing))
    chosen.push(checker.step(storages, { name }, [], { kind: "storage" })?.config as StepConfig);
  return chosen.length === 1 ? chosen[0] : chosen;
}

function checkModelEntry(item: unknown, path: KeyPath, checker: Checker): StudyModel | undefined {
  const [naming, options] = isMapping(item) ? partition(item, ENTRY_KEYS) : [{}, item];
  const seedKey = keyIn(options, "seed");
  if (seedKey) checker.report([...path, seedKey], 'a study lists its seeds once, under "seeds".');
  const config = checkModel(options, path, checker, unchecked(ENTRY_KEYS));
  const { as } = checker.section(entryShape, naming, path);
  if (!config) return undefined;
  if (kindOf(config).argument)
    checker.report(
      path,
      `${config.name} reads code as text, which no parser changes. Train it with \`treemill train\`.`,
    );
  const fitsEpochs = leavesEpochsOpen(options, config);
  return { name: as ?? config.name, config, fitsEpochs, writtenKeys: writtenKeys(options, config) };
}

function writtenKeys(options: unknown, config: TrainingConfig): string[] {
  const aliases = Object.entries(trainingAliases);
  const valuesOf = (key: string): unknown[] =>
    [key, ...aliases.flatMap(([alias, own]) => (own === key ? alias : []))].map((name) => valueIn(options, name));
  // A key with nothing after it means its default, unless null is one of its values.
  return Object.keys(config).filter(
    (key) => key === "name" || valuesOf(key).some((value) => value != null || value === config[key]),
  );
}

function checkSeeds(written: unknown, seeds: readonly number[], path: KeyPath, checker: Checker): void {
  if (!Array.isArray(written)) {
    checker.report(path, `${seeds[0]} could be a seed or a number of seeds. Write a list, such as [1, 2, 3].`);
  }
  const repeated = seeds.find((seed, at) => seeds.indexOf(seed) < at);
  if (repeated !== undefined) checker.report(path, `${repeated} is in the list twice, and would train the same model.`);
}

function checkNamesDiffer(entries: readonly StudyEntry<unknown>[], path: KeyPath, checker: Checker): void {
  // Some file systems do not tell cases apart.
  const folders = entries.map(({ name }) => name.normalize().toLowerCase());
  for (const [at, { name }] of entries.entries()) {
    if (folders.indexOf(folders[at]) === at) continue;
    checker.report(
      [...path, at],
      `"${name}" is in the list twice. Give one a name of its own, such as "as: ${name}-2".`,
    );
  }
}
