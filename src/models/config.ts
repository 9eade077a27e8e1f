// The keys of a training config that every model has.
import { z } from "zod";
import { upperBound, wholeNumber, type OptionsOf, type StepConfig } from "../core/step.js";
import { backendChoices } from "./backends/registry.js";
import { modelTasks } from "./model.js";

const positive = z.number("expected a number above 0").positive();

export const MOST_DEFAULT_EPOCHS = 30;

export const trainingShape = {
  size: z.enum(["default", "small"]).default("default").describe("`small` has defaults that suit a laptop."),
  task: z
    .enum(modelTasks)
    .default("generation")
    .describe(
      "`classification` takes each label for a class, and reports by class. `search` and `clone-search` train the vectors of `huggingface`.",
    ),
  classWeights: z
    .union([z.enum(["balanced", "none"]), z.record(z.string(), positive)], {
      error: "expected balanced, none, or labels with weights above 0, such as { bug: 5 }",
    })
    .default("balanced")
    .describe(
      "For classification. `balanced` gives every class the same share of the loss. A label left out weighs 1.",
    ),
  epochs: wholeNumber(z, 1)
    .default(MOST_DEFAULT_EPOCHS)
    .describe(
      "The most passes over the training holdout. This default is lowered on large data: to 15 at 10,000 samples, 6 at 60,000, and 3 at the least. The transformer gets half as many, down to 3.",
    ),
  patience: upperBound(z, 1, 5).describe(
    "Stops after this many epochs with neither a better validation score nor a lower validation loss.",
  ),
  batchSize: wholeNumber(z, 1)
    .default(64)
    .describe(
      "The number of samples in one step. On a GPU, `train` doubles a model's default as long as an epoch keeps 1,000 steps, up to 256. A study does not.",
    ),
  batchParts: wholeNumber(z, 1)
    .max(64)
    .default(4)
    .describe("On a CPU, a batch is cut into this many parts, which run side by side. More use more cores."),
  learningRate: positive.default(0.003).describe("Adam's highest learning rate."),
  warmupSteps: wholeNumber(z)
    .default(100)
    .describe("The learning rate rises from zero over this many steps, or over half an epoch if that is less."),
  schedule: z
    .enum(["linear", "constant"])
    .default("linear")
    .describe("`linear` lowers the learning rate evenly, to zero at the end of the last of `epochs`."),
  learningRateDecay: z
    .number("expected a number above 0, up to 1")
    .positive()
    .max(1)
    .default(1)
    .describe(
      "Multiplies the learning rate after each epoch. An epoch of under 500 steps decays it proportionally less.",
    ),
  weightDecay: z
    .number("expected a number from 0 to 1")
    .min(0)
    .max(1)
    .default(0)
    .describe("Each step shrinks the weights by this share of the learning rate, as in AdamW."),
  clipNorm: positive.nullable().default(5).describe("A gradient with a larger norm is scaled down to this norm."),
  maxLabels: upperBound(z, 1, 27_000).describe("The size of the vocabulary of label words, or of whole labels."),
  minWordCount: wholeNumber(z, 1)
    .default(1)
    .describe("An input word counts as unknown if fewer training samples than this contain it."),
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
    .describe("The language to train on, if the dataset has several. By default the one with 90% of the samples."),
  seed: wholeNumber(z).default(0).describe("Decides the first weights, the order and dropout."),
  backend: z.enum(backendChoices).default("auto").describe("See [Backends](docs/guides/backends.md)."),
  checkpointMinutes: positive.default(5).describe("How often the run is saved for `--resume`, besides every epoch."),
};

/** A checked config with every default filled in. The model's own options lie beside the shared keys. */
export type TrainingConfig = OptionsOf<typeof trainingShape> & StepConfig;

/** As a user writes it. The model is named by `model`, or by `name` as in a list of steps. */
export type TrainingInput = Partial<TrainingConfig> & { readonly model?: string };

export const trainingAliases: Readonly<Record<string, string>> = { lr: "learningRate" };
