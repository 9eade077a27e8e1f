import { grouped } from "../../core/counting.js";
import { TreemillError, UsageError } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import type { DecodedSample } from "../../dataset/storage.js";
import { formOf } from "../../dataset/storages/registry.js";
import type { PairColumns } from "../../inputs/input.js";
import { readPairs } from "../../inputs/pairs/pair-files.js";
import { escapeLabel } from "../../tree/escape.js";
import type { TrainingConfig } from "../config.js";
import { kindOf } from "../registry.js";
import { inputTokens, pairSample } from "../words/text.js";
import { inMemory } from "./sample-file.js";
import { everyLine, type TrainingData } from "./training-data.js";

/** Options for training on pairs of texts, in place of a mined dataset. */
export interface PairFiles {
  /** The answers, where the data has only inputs. */
  readonly references?: string;
  /** By default a tenth of the data is set aside. */
  readonly validation?: string;
  readonly validationReferences?: string;
  readonly columns?: PairColumns;
  readonly onWarning?: (message: string) => void;
}

const USUAL_VALIDATION_SHARE = 0.1;

export function sampleOfPair(input: string, answer: string, { task }: TrainingConfig): DecodedSample {
  return task === "generation"
    ? pairSample(input, answer)
    : { tokens: inputTokens(input), label: escapeLabel(answer.trim()) };
}

export async function openPairData(path: string, config: TrainingConfig, files: PairFiles): Promise<TrainingData> {
  const kind = kindOf(config);
  if (!kind.storages.some((name) => formOf({ name })?.field === "tokens"))
    throw new UsageError(
      `${config.name} needs a mined dataset, and ${path} is a file. \`treemill mine\` makes one of a table.`,
    );
  if (files.validationReferences !== undefined && files.validation === undefined)
    throw new UsageError("--validation-references has the answers to --validation. Give that too, or leave it out.");
  const read = async (
    inputsPath: string,
    referencesPath?: string,
  ): Promise<{ samples: DecodedSample[]; columns: PairColumns }> => {
    const { inputs, references, columns } = await readPairs(inputsPath, referencesPath, {
      columns: files.columns,
      reverse: config.reverse === true,
    });
    const samples = inputs.flatMap((input, at) =>
      input.trim() && references[at].trim() ? sampleOfPair(input, references[at], config) : [],
    );
    if (samples.length === 0) throw new TreemillError(`No pair of ${inputsPath} has both an input and an answer.`);
    if (samples.length < inputs.length)
      files.onWarning?.(
        `Pairs of ${inputsPath} that are left out, since one side is empty: ${grouped(inputs.length - samples.length)}.`,
      );
    return { samples, columns };
  };
  const { samples, columns } = await read(path, files.references);
  const train = everyLine(inMemory(samples));
  if (files.validation !== undefined) {
    if (config.validationShare !== null) throw new UsageError("Give --validation or a validation share; not both.");
    return {
      origin: { columns },
      train,
      val: everyLine(inMemory((await read(files.validation, files.validationReferences)).samples)),
    };
  }
  const share = config.validationShare ?? (kind.needsValidation ? USUAL_VALIDATION_SHARE : 0);
  const isHeldOut = holdOut(samples, share);
  if (share > 0 && !isHeldOut.includes(true))
    throw new TreemillError(`All pairs of ${path} have the same input, so none can be kept for validation.`);
  const [kept, heldOut] = [false, true].map((side) => ({
    ...train,
    lines: train.lines.filter((at) => isHeldOut[at] === side),
  }));
  return { origin: { columns }, train: kept, val: heldOut };
}

/** Pairs with the same input stay together. Every seed gets the same split. */
function holdOut(samples: readonly DecodedSample[], share: number): boolean[] {
  const keys = samples.map(({ tokens }) => String(tokens));
  const distinct = [...new Set(keys)];
  const order = new Random(0).shuffle(Int32Array.from(distinct.keys()));
  const count = Math.min(distinct.length - 1, Math.ceil(share * distinct.length));
  const chosen = new Set(Array.from(order.subarray(0, count), (at) => distinct[at]));
  return keys.map((key) => chosen.has(key));
}
