import { z } from "zod";
import { UsageError } from "../core/errors.js";
import { findName, findNamed } from "../core/names.js";
import { upperBound, wholeNumber, type OptionShape, type OptionsOf, type StepConfig } from "../core/step.js";
import { suggest } from "../core/suggest.js";
import { Checker, isMapping, keyIn, type KeyPath, type Locate } from "../config/checker.js";
import { backendChoices } from "./backends/registry.js";
import { modelKinds } from "./registry.js";
import { retrieval } from "./retrieval/retrieval.js";

const positive = z.number("expected a number above 0").positive();

/** The keys that every model has. */
export const trainingShape = {
  size: z.enum(["default", "small"]).default("default").describe("`small` has defaults that suit a laptop."),
  task: z
    .enum(["generation", "classification"])
    .default("generation")
    .describe("`classification` takes each label for a class, and reports by class."),
  classWeights: z
    .union([z.enum(["balanced", "none"]), z.record(z.string(), positive)], {
      error: "expected balanced, none, or labels with weights above 0, such as { bug: 5 }",
    })
    .default("balanced")
    .describe(
      "For classification. `balanced` gives every class the same share of the loss. A label left out weighs 1.",
    ),
  epochs: wholeNumber(z, 1).default(30).describe("The most passes over the training holdout."),
  patience: upperBound(z, 1, 5).describe(
    "Stops after this many epochs with neither a better validation score nor a lower validation loss.",
  ),
  batchSize: wholeNumber(z, 1).default(64).describe("The samples of one step."),
  learningRate: positive.default(0.001).describe("Adam's, in the first epoch."),
  learningRateDecay: z
    .number("expected a number above 0, up to 1")
    .positive()
    .max(1)
    .default(0.95)
    .describe(
      "The learning rate is multiplied by it after each epoch. An epoch of under 500 steps counts for its share.",
    ),
  clipNorm: positive.nullable().default(5).describe("A longer gradient is scaled down to this length."),
  maxLabels: upperBound(z, 1, 27_000).describe("The size of the vocabulary of label words, or of whole labels."),
  minWordCount: wholeNumber(z, 1)
    .default(1)
    .describe("An input word that fewer training samples have counts as unknown."),
  validationShare: z
    .number("expected a number between 0 and 1, such as 0.1")
    .gt(0)
    .lt(1)
    .nullable()
    .default(null)
    .describe("Validates on this share of the training samples, by whole files, in place of the `val` holdout."),
  language: z
    .string()
    .nullable()
    .default(null)
    .describe("Which to train on, where the dataset has several. By default one that has 90% of the samples."),
  seed: wholeNumber(z).default(0).describe("Decides the first weights, the order and dropout."),
  backend: z.enum(backendChoices).default("auto").describe("See [Backends](docs/guides/backends.md)."),
  checkpointMinutes: positive.default(5).describe("How often the run is saved for `--resume`, besides every epoch."),
};

/** How to train, checked and with every default filled in. The model's own options lie beside these. Plain data. */
export type TrainingConfig = OptionsOf<typeof trainingShape> & StepConfig;

/** As a user writes it. The model is named by `model`, or by `name` as in a list of steps. */
export type TrainingInput = Partial<TrainingConfig> & { readonly model?: string };

export const trainingAliases = { lr: "learningRate" };
const withAliases = modelKinds.map((kind) => ({ ...kind, aliases: trainingAliases }));

/** These change neither the weights' shapes nor the batches, so a run may go on under other values. */
const FREE_ON_RESUME = [
  "epochs",
  "patience",
  "learningRate",
  "learningRateDecay",
  "clipNorm",
  "backend",
  "checkpointMinutes",
];

/** With `earlier`, the config of the run to resume, that run's values are the defaults. */
export function resolveTrainingConfig(
  written: unknown,
  locate: Locate = () => undefined,
  earlier?: TrainingConfig,
): TrainingConfig {
  if (!isMapping(written)) throw new UsageError('Expected keys with values, such as "model: code2seq".');
  const { [keyIn(written, "model") ?? "model"]: model, ...others } = written;
  // A step with its options, as a mining config writes one, means the same.
  const options = isMapping(model) ? { ...model, ...others } : others;
  const nameKey = keyIn(options, "name") ?? "name";
  const name = (isMapping(model) ? undefined : model) ?? options[nameKey] ?? earlier?.name;
  const names = modelKinds.map((known) => known.name);
  if (typeof name !== "string") throw new UsageError(`Name the model with --model: ${names.join(", ")}.`);

  const checker = new Checker(locate);
  if (!findNamed(name, modelKinds)) checker.report(["model"], `there is no model "${name}". ${suggest(name, names)}`);
  checker.throwIfWrong();
  const config = checkModel({ ...options, [nameKey]: name }, [], checker, { earlier }) as TrainingConfig;
  checker.throwIfWrong();
  if (earlier) checkResumable(earlier, config);
  return config;
}

/** A model's name, or its name beside its options. `otherKeys` are the caller's, and come back in the config. */
export function checkModel(
  written: unknown,
  path: KeyPath,
  checker: Checker,
  { earlier, otherKeys }: { readonly earlier?: TrainingConfig; readonly otherKeys?: OptionShape },
): TrainingConfig | undefined {
  const given = isMapping(written) ? written : { name: written };
  const valueOf = (key: string): string => String(given[keyIn(given, key) ?? key]);
  const kind = findNamed(valueOf("name"), modelKinds);
  const isSmall = findName(valueOf("size"), ["small"]) !== undefined;
  const defaults = { ...kind?.defaults, ...(isSmall && kind?.small), ...earlier };
  const rules = { kind: "model", shared: { ...trainingShape, ...otherKeys }, defaults };
  const config = checker.step(withAliases, written, path, rules)?.config as TrainingConfig | undefined;
  if (isMapping(config?.classWeights) && config.task !== "classification") {
    checker.report([...path, "classWeights"], "they are for classes. Set task to classification.");
  }
  if (config?.task === "classification" && (config.reverse || kind === retrieval))
    checker.report([...path, "task"], `${config.reverse ? "reverse" : "retrieval"} does not go with classification.`);
  return config;
}

function checkResumable(earlier: TrainingConfig, config: TrainingConfig): void {
  const keys = config.name === earlier.name ? Object.keys(config) : ["name"];
  const changes = keys.flatMap((key) => {
    const [was, is] = [earlier[key], config[key]].map((value) => JSON.stringify(value));
    return was === is || FREE_ON_RESUME.includes(key)
      ? []
      : `${key === "name" ? "model" : key} was ${was} and is ${is}`;
  });
  if (changes.length === 0) return;
  throw new UsageError(
    `The run cannot be resumed: ${changes.join("; ")}. Only ${FREE_ON_RESUME.join(", ")} may change. Pass --force in place of --resume to start anew.`,
  );
}
