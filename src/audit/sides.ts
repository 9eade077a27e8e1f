// The training and the test samples of an audit, as text.
import { TreemillError, UsageError } from "../core/errors.js";
import { locatePart, openDataset } from "../dataset/open-dataset.js";
import type { Holdout } from "../dataset/sample.js";
import { codeStorages, formOf, storagesWhere } from "../dataset/storages/registry.js";
import { storedView } from "../dataset/stored-tokens.js";
import { labelText } from "../metrics/label-text.js";
import { chooseHoldout, chooseLanguage, chooseStorage, filledHoldouts, lacksHoldout } from "../models/fitting-data.js";
import type { PairColumns, TextOptions } from "../inputs/input.js";
import { readAnswers } from "../inputs/pairs/pair-files.js";
import type { ComparedTexts } from "../similarity/leaks.js";
import { sketchTokens } from "../similarity/sketch.js";

export interface Side {
  readonly name: string;
  /** Each sample has one or more. */
  readonly answers: readonly (readonly string[])[];
  readonly inputs?: readonly string[];
  readonly ids?: readonly string[];
  readonly columns?: PairColumns;
  /** For the part that is a dataset's code. */
  readonly parsed?: Partial<Record<"input" | "answer", ComparedTexts["parsed"]>>;
}

export function idOf({ ids }: Side, at: number): string {
  return ids?.[at] ?? String(at + 1);
}

/** For each of `answers.flat()`, its sample. */
export function samplesOfAnswers({ answers }: Side): number[] {
  return answers.flatMap((own, at) => own.map(() => at));
}

export interface SideOptions extends TextOptions {
  /** A mined dataset. */
  readonly dataset?: string;
  /** Of the dataset. By default `test`, and its main language. */
  readonly holdout?: string;
  readonly language?: string;
  /** In place of a dataset: tables, or files of one answer per line. */
  readonly train?: string;
  readonly test?: string;
  /** For such files: their inputs, one per line. */
  readonly trainInputs?: string;
  readonly testInputs?: string;
  /** A file of predictions for the test samples, as `score` takes. */
  readonly predictions?: string;
  /** Takes the inputs for the answers. In a dataset, the code is then the answer. */
  readonly reverse?: boolean;
}

/** Those that keep most of the code come first. */
const STORAGES = ["tokens", "ast", "graph", "contexts"].flatMap((field) =>
  storagesWhere(({ form }) => form?.field === field),
);

export async function readSides(options: SideOptions, warn: (message: string) => void): Promise<[Side, Side]> {
  const { dataset, train, test, trainInputs, testInputs } = options;
  if (dataset !== undefined && (train ?? test ?? trainInputs ?? testInputs) === undefined)
    return fromDataset(dataset, options, warn);
  if (dataset !== undefined || train === undefined || test === undefined)
    throw new UsageError("Give a mined dataset, or else both --train and --test.");
  if ((options.holdout ?? options.language) !== undefined)
    throw new UsageError("--holdout and --language go with a mined dataset.");
  if ((trainInputs === undefined) !== (testInputs === undefined))
    throw new UsageError("Give both --train-inputs and --test-inputs, or neither.");
  const read = async (name: string, inputsPath?: string): Promise<Side> => {
    const { references, allReferences, ...rest } = await readAnswers(name, inputsPath, { ...options, onWarning: warn });
    return { name, answers: allReferences ?? references.map((answer) => [answer]), ...rest };
  };
  return [await read(train, trainInputs), await read(test, testInputs)];
}

async function fromDataset(
  folder: string,
  options: SideOptions,
  warn: (message: string) => void,
): Promise<[Side, Side]> {
  if (options.predictions === undefined && Object.keys(options.columns ?? {}).length > 0)
    throw new UsageError(`--column is for a table, and ${folder} is a dataset.`);
  if (options.predictions === undefined && (options.encoding ?? options.lists) !== undefined)
    throw new UsageError(`--encoding and --lists are for tables and files of texts, and ${folder} is a dataset.`);
  const dataset = openDataset(folder);
  const { manifest } = dataset;
  const storage = chooseStorage(
    folder,
    manifest,
    "audit",
    options.reverse ? codeStorages(manifest.formatVersion) : STORAGES,
  );
  const language = chooseLanguage(folder, manifest, options.language ?? null, "--language NAME");
  const present = filledHoldouts(manifest, language);
  if (!present.includes("train"))
    throw new TreemillError(`${lacksHoldout(folder, present, "train")} Mine it with --split auto.`);
  if (formOf({ name: storage })?.field === "contexts")
    warn(
      `${folder} has only path contexts, so inputs are compared by their sets of tokens, which takes more of them for copies than a split does. The storage "tokens" keeps all the code.`,
    );
  const read = async (holdout: Holdout): Promise<Side> => {
    const [ids, codes, labels]: string[][] = [[], [], []];
    const view = storedView(manifest, locatePart(folder, manifest, { storage, language, holdout }).storage);
    const parsed = { sketches: [] as Int32Array[], near: view.near };
    for await (const sample of dataset.samples({ storage, language, holdout })) {
      const { id, otherTokens } = sample.metadata;
      const tokens = view.tokensOf(sample, otherTokens);
      ids.push(id);
      codes.push(sample.code ?? spell(sample.ast?.map(({ token }) => token) ?? tokens));
      parsed.sketches.push(sketchTokens(tokens));
      labels.push(labelText(sample.label));
    }
    const [inputs, answers] = options.reverse ? [labels, codes] : [codes, labels];
    return {
      name: `${folder} (${holdout})`,
      ids,
      inputs,
      answers: answers.map((answer) => [answer]),
      parsed: options.reverse ? { answer: parsed } : { input: parsed },
    };
  };
  const holdout = chooseHoldout(folder, present, options.holdout);
  return [await read("train"), await read(holdout)];
}

/** Stored tokens as a text, in which each stays one word. */
function spell(tokens: readonly string[]): string {
  return tokens
    .map((token) => labelText(token).replaceAll(" ", "_"))
    .filter(Boolean)
    .join(" ");
}
