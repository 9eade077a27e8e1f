import { grouped } from "../../core/counting.js";
import { TreemillError, UsageError } from "../../core/errors.js";
import type { Holdout } from "../../dataset/sample.js";
import { formOf } from "../../dataset/storages/registry.js";
import type { PairColumns, TextOptions } from "../../inputs/input.js";
import { readPairs, readSecondInputs } from "../../inputs/pairs/pair-files.js";
import { fingerprintOf } from "../../similarity/fingerprint.js";
import { escapeLabel } from "../../tree/escape.js";
import type { TrainingConfig } from "../config.js";
import { hasClasses } from "../model.js";
import { kindOf } from "../registry.js";
import { encodeFingerprints, fingerprintAsNumber } from "../saved/fingerprint-file.js";
import { inputTokens, joinPair, pairSample } from "../words/text.js";
import { classesOfPairs, compareByFingerprint, comparePairs, compareSides, type TrainingPair } from "./comparisons.js";
import { inMemory } from "./sample-file.js";
import { everyLine, withoutValidation, type SampleSet, type TrainingData } from "./training-data.js";
import { carveValidation } from "./validation-share.js";

/** Options for training on pairs of texts, in place of a mined dataset. */
export interface PairFiles extends TextOptions {
  /** The answers, where the data has only inputs. */
  readonly references?: string;
  /** By default a table's own `val` rows, or else a tenth of the data. */
  readonly validation?: string;
  readonly validationReferences?: string;
  readonly onNotice?: (message: string) => void;
  readonly onWarning?: (message: string) => void;
}

const USUAL_VALIDATION_SHARE = 0.1;

const LEAST_WORDS_OF_A_LEAK = 3;

function pairOf(text: string, second: string | undefined, answer: string, { task }: TrainingConfig): TrainingPair {
  const input = joinPair(text, second);
  const sample = hasClasses(task)
    ? { tokens: inputTokens(input), label: escapeLabel(answer.trim()), text, second }
    : pairSample(input, answer);
  return { input, answer, sample };
}

/** A table is taken as it stands, and CodeSearchNet's functions still hold their docstrings and names. */
function warnOfLeak(path: string, pairs: readonly TrainingPair[], onWarning: PairFiles["onWarning"]): void {
  const plain = (text: string): string => text.trim().replace(/\s+/g, " ");
  const leaks = pairs.filter(({ input, answer }) => {
    const isSentence = plain(answer).split(" ").length >= LEAST_WORDS_OF_A_LEAK;
    return plain(input).includes(isSentence ? plain(answer) : ` ${plain(answer)}(`);
  });
  if (2 * leaks.length > pairs.length)
    onWarning?.(
      `In ${grouped(leaks.length)} pairs of ${path}, the input holds the whole answer. To hide a docstring or a function's name, mine the table with that as its --label.`,
    );
}

export async function openPairData(path: string, config: TrainingConfig, files: PairFiles): Promise<TrainingData> {
  const kind = kindOf(config);
  if (!kind.storages.some((name) => formOf({ name })?.field === "tokens"))
    throw new UsageError(
      `${config.name} needs a mined dataset, and ${path} is a file. \`treemill mine\` makes one of a table.`,
    );
  if (files.validationReferences !== undefined && files.validation === undefined)
    throw new UsageError("--validation-references has the answers to --validation. Give that too, or leave it out.");
  if (files.validation !== undefined && config.validationShare !== null)
    throw new UsageError("Give --validation or a validation share; not both.");
  const main = await readSamples(path, files.references, config, files);
  const other =
    files.validation === undefined
      ? undefined
      : await readSamples(files.validation, files.validationReferences, config, files);
  const { columns } = main;
  for (const role of ["input", "reference"] as const) {
    if (files.columns?.[role] !== undefined && (columns[role] ?? other?.columns[role]) === undefined)
      throw new UsageError(`--column ${role}: those texts come one per line, with no columns. Leave it out.`);
  }

  if (other && (columns.second === undefined) !== (other.columns.second === undefined))
    throw new UsageError(`Only one of ${path} and ${files.validation} has two inputs a row.`);
  if (!hasClasses(config.task)) warnOfLeak(path, main.all, files.onWarning);
  if (columns.second) files.onNotice?.(`An input is the pair of "${columns.input}" and "${columns.second}".`);
  if (config.task === "search" && columns.input && columns.reference)
    files.onNotice?.(`Each "${columns.reference}" is a query for its "${columns.input}". --column changes that.`);

  // A table's own holdouts are kept, or the model would learn the rows that it is later tested on.
  const samples = main.byHoldout.train ?? main.all;
  if (samples.length < main.all.length)
    files.onWarning?.(`${path} names each row's holdout, so this trains on the ${grouped(samples.length)} in train.`);
  const fingerprints = BigUint64Array.from(samples, ({ input }) => fingerprintAsNumber(fingerprintOf(input)));
  const dataOf = ({ train, val }: Pick<TrainingData, "train" | "val">): TrainingData => ({
    origin: { columns },
    train,
    val,
    fingerprints: encodeFingerprints(fingerprints, train.lines),
  });
  const setOf = (pairs: readonly TrainingPair[]): SampleSet => everyLine(inMemory(pairs.map(({ sample }) => sample)));
  const train = setOf(samples);
  const ownVal = main.byHoldout.train && config.validationShare === null ? main.byHoldout.val : undefined;
  const val = other ? (other.byHoldout.val ?? other.all) : ownVal;
  if (val) return dataOf({ train, val: setOf(val) });

  const share = config.validationShare ?? (kind.needsValidation ? USUAL_VALIDATION_SHARE : 0);
  if (share === 0) return dataOf(withoutValidation(train));
  const areClasses = hasClasses(config.task);
  const comparisons = [...comparePairs(samples, areClasses), compareByFingerprint(fingerprints)];
  const versions = areClasses ? classesOfPairs(samples) : undefined;
  const sides = columns.second === undefined ? undefined : compareSides(samples);
  const rows = { name: path, file: train.file, sources: train.lines, areRows: true, comparisons, versions, sides };
  const cloneClasses = config.task === "clone-search" ? versions?.classes : undefined;
  return dataOf(carveValidation({ ...rows, cloneClasses }, share, files.onWarning));
}

interface PairSamples {
  readonly all: readonly TrainingPair[];
  /** Empty unless the table has a column of holdouts. */
  readonly byHoldout: Partial<Record<Holdout, TrainingPair[]>>;
  readonly columns: PairColumns;
}

async function readSamples(
  path: string,
  referencesPath: string | undefined,
  config: TrainingConfig,
  { columns: named, encoding, lists, onWarning }: PairFiles,
): Promise<PairSamples> {
  const options = { columns: named, encoding, lists, onWarning, reverse: config.reverse === true };
  // Another model may be given one of the two, by name.
  const seeksTwo = config.task === "classification" && (kindOf(config).readsPairs ?? named?.input === undefined);
  const seconds = seeksTwo ? await readSecondInputs(path, options) : undefined;
  if (seconds ? !kindOf(config).readsPairs : named?.second !== undefined)
    throw new UsageError("Two inputs a row need --task classification and --model huggingface:NAME.");
  const read = await readPairs(path, referencesPath, { ...options, columns: seconds?.columns ?? named });
  const { inputs, references, allReferences, holdouts } = read;
  const columns = { ...read.columns, second: seconds?.columns.second };
  if (allReferences && hasClasses(config.task))
    throw new UsageError(`A sample has one class, but some rows of ${referencesPath ?? path} have a list of several.`);
  let leftOut = 0;
  const all: TrainingPair[] = [];
  const byHoldout: PairSamples["byHoldout"] = {};
  for (const [at, input] of inputs.entries()) {
    const second = seconds?.texts[at];
    if (!input.trim() || !references[at].trim() || second?.trim() === "") {
      leftOut++;
      continue;
    }
    for (const answer of allReferences?.[at] ?? [references[at]]) {
      const [pair, holdout] = [pairOf(input, second, answer, config), holdouts?.[at]];
      all.push(pair);
      if (holdout) (byHoldout[holdout] ??= []).push(pair);
    }
  }
  if (all.length === 0) throw new TreemillError(`No pair of ${path} has both an input and an answer.`);
  if (leftOut > 0) onWarning?.(`Pairs of ${path} that are left out, since one side is empty: ${grouped(leftOut)}.`);
  return { all, byHoldout, columns };
}
