import { z } from "zod";
import { Checker, isMapping, keyIn, valueIn, type KeyPath, type Locate } from "../config/checker.js";
import { UsageError } from "../core/errors.js";
import { findName, findNamed } from "../core/names.js";
import type { OptionShape } from "../core/step.js";
import { suggest } from "../core/suggest.js";
import { ChangedRun } from "../runtime/output/resume.js";
import { trainingAliases, trainingShape, type TrainingConfig } from "./config.js";
import { isSearch } from "./model.js";
import { kindOf, modelKinds } from "./registry.js";
import { defaultEpochs } from "./training/schedule.js";

const withAliases = modelKinds.map((kind) => ({ ...kind, aliases: trainingAliases }));

/** These change neither the weights' shapes nor the batches, so a resumed run may have other values. */
const MAY_CHANGE = [
  "epochs",
  "patience",
  "learningRate",
  "warmupSteps",
  "schedule",
  "learningRateDecay",
  "weightDecay",
  "clipNorm",
  "backend",
  "checkpointMinutes",
];

interface EarlierRun {
  readonly folder: string;
  readonly config: TrainingConfig;
}

/**
 * When a run is resumed, its config gives the defaults, and a change that it cannot go on with throws a ChangedRun.
 * `isPairs` says that the data is a file of pairs.
 */
export function resolveTrainingConfig(
  written: unknown,
  locate: Locate = () => undefined,
  resumed?: EarlierRun,
  defaultModel?: () => string,
  isPairs = false,
): TrainingConfig {
  if (!isMapping(written)) throw new UsageError('Expected keys with values, such as "model: code2seq".');
  const { [keyIn(written, "model") ?? "model"]: model, ...others } = written;
  // `model` may be a step with its options, as in a mining config.
  const options = isMapping(model) ? { ...model, ...others } : others;
  const nameKey = keyIn(options, "name") ?? "name";
  const name = (isMapping(model) ? undefined : model) ?? options[nameKey] ?? resumed?.config.name ?? defaultModel?.();
  const names = modelKinds.map((known) => known.name);
  if (typeof name !== "string") throw new UsageError(`Name the model with --model: ${names.join(", ")}.`);

  const checker = new Checker(locate);
  if (!findNamed(name.split(":")[0], modelKinds)) {
    const advice = name.includes("/") ? `To fine-tune it, write huggingface:${name}.` : suggest(name, names);
    checker.report(["model"], `there is no model "${name}". ${advice}`);
  }
  checker.throwIfWrong();
  const config = checkModel({ ...options, [nameKey]: name }, [], checker, {}, resumed, isPairs) as TrainingConfig;
  checker.throwIfWrong();
  return config;
}

/** Checks a model's name, alone or beside its options. `otherKeys` are the caller's, and come back in the config. */
export function checkModel(
  written: unknown,
  path: KeyPath,
  checker: Checker,
  otherKeys: OptionShape,
  resumed?: EarlierRun,
  isPairs = false,
): TrainingConfig | undefined {
  const given = withArgument(isMapping(written) ? written : { name: written });
  const valueOf = (key: string): string => String(given[keyIn(given, key) ?? key]);
  const kind = findNamed(valueOf("name"), modelKinds);
  const isSmall = findName(valueOf("size"), ["small"]) !== undefined;
  // A name can be told from a function's start, but an answer may need all of a text, however small the model.
  const ofPairs = isPairs &&
    kind?.defaults?.maxInputWords !== undefined && { maxInputWords: kind.defaults.maxInputWords };
  const defaults = { ...kind?.defaults, ...(isSmall && kind?.small), ...ofPairs, ...resumed?.config };
  const explainKey = (key: string): string | undefined => kind && explainOthersKey(key, kind.name);
  const rules = { kind: "model", shared: { ...trainingShape, ...otherKeys }, defaults, explainKey };
  const config = checker.step(withAliases, isMapping(written) || given.name !== written ? given : written, path, rules)
    ?.config as TrainingConfig | undefined;
  if (!config) return undefined;
  if (resumed) {
    checker.throwIfWrong();
    checkResumable(resumed, config);
  }
  checkTask(config, path, checker);
  return config;
}

/** Spells out `huggingface:NAME`. */
function withArgument(given: Record<string, unknown>): Record<string, unknown> {
  const nameKey = keyIn(given, "name") ?? "name";
  const [, name = "", value] = /^([^:]*):(.*)$/s.exec(String(given[nameKey])) ?? [];
  const argument = findNamed(name, modelKinds)?.argument;
  return argument ? { ...given, [nameKey]: name, [keyIn(given, argument) ?? argument]: value.trim() } : given;
}

function explainOthersKey(key: string, model: string): string | undefined {
  const owners = modelKinds.filter(({ options }) => keyIn(options?.(z), key)).map(({ name }) => name);
  return owners.length > 0 ? `${model} does not take it. It is for ${owners.join(", ")}.` : undefined;
}

export function isWritten(written: unknown, key: string): boolean {
  return [written, valueIn(written, "model")].some((own) => valueIn(own, key) != null);
}

/** Whether neither the user nor the model's kind sets `epochs`, so that the data decides them. */
export function leavesEpochsOpen(written: unknown, config: TrainingConfig): boolean {
  return !isWritten(written, "epochs") && kindOf(config).defaults?.epochs === undefined;
}

export function withEpochsFor(samples: number, config: TrainingConfig): TrainingConfig {
  return { ...config, epochs: defaultEpochs(samples, kindOf(config).relativeEpochs) };
}

function checkTask({ task, name, reverse, classWeights }: TrainingConfig, path: KeyPath, checker: Checker): void {
  if (task !== "classification" && isMapping(classWeights))
    checker.report([...path, "classWeights"], "they are for classes. Set task to classification.");
  if (task === "generation" || (!reverse && kindOf({ name }).tasks.includes(task))) return;
  const advice = isSearch(task) && !reverse ? " It is for huggingface:NAME." : "";
  checker.report([...path, "task"], `${reverse ? "reverse" : name} does not go with ${task}.${advice}`);
}

function checkResumable({ folder, config: earlier }: EarlierRun, config: TrainingConfig): void {
  const keys = config.name === earlier.name ? Object.keys(config) : ["name"];
  const changes = keys.flatMap((key) => {
    const [was, is] = [earlier[key], config[key]].map((value) => JSON.stringify(value));
    return was === is || MAY_CHANGE.includes(key) ? [] : `${key === "name" ? "model" : key} was ${was} and is ${is}`;
  });
  if (changes.length > 0) throw new ChangedRun(folder, changes, "trained");
}
