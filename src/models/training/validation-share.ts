// Carves validation samples out of the training data by the rules of `split`, so that none has a copy in training.
import { grouped, plural } from "../../core/counting.js";
import { TreemillError } from "../../core/errors.js";
import { numbersWhere, sortedByKey } from "../../core/int-arrays.js";
import { Random } from "../../core/random.js";
import { findCopiesOfHeldOut, KEPT } from "../../similarity/copy-finder.js";
import { CopyGroups } from "../../similarity/copy-groups.js";
import { pickSketches } from "../../similarity/sketch.js";
import type { SampleComparison } from "./comparisons.js";
import type { SampleFile } from "./sample-file.js";
import type { TrainingData } from "./training-data.js";

export interface ShareableSamples {
  /** Of the data, for messages. */
  readonly name: string;
  readonly file: SampleFile;
  /** The number of each sample's file or row, ascending from 0. The samples of one source stay together. */
  readonly sources: Int32Array;
  readonly areRows: boolean;
  /** The first has a sketch of the tokens of each sample. */
  readonly comparisons: readonly SampleComparison[];
  /** For rows with classes: the keys of each one's function name and class. */
  readonly versions?: { readonly names: Int32Array; readonly classes: Int32Array };
  /** For rows of two inputs. Those that share one stay together, unless that chains most of them. */
  readonly sides?: SampleComparison;
  /** For `clone-search`: a key of each sample's class. */
  readonly cloneClasses?: Int32Array;
}

/** Rows that are copies stay together. Of files, the training copy goes. Every seed gets the same split. */
export function carveValidation(
  samples: ShareableSamples,
  share: number,
  onWarning?: (message: string) => void,
): Pick<TrainingData, "train" | "val"> {
  const { name, file, sources, areRows, comparisons, versions, sides, cloneClasses } = samples;
  const groups = new CopyGroups(sources[sources.length - 1] + 1);
  const joinCopies = ({ sketches, near, rowOf }: SampleComparison): void =>
    groups.joinCopies(sketches, near, (at) => sources[rowOf?.(at) ?? at]);
  const groupsSoFar = (): Int32Array => sources.map((source) => groups.groupOf(source));
  if (areRows) comparisons.forEach(joinCopies);
  if (versions) groups.joinVersions({ ...versions, sketches: comparisons[0].sketches });
  if (cloneClasses) joinSmallClasses(groups, sources, cloneClasses, share);
  let groupOfSample = groupsSoFar();
  if (sides) {
    joinCopies(sides);
    const wider = groupsSoFar();
    if (areMostlySmall(wider, share)) groupOfSample = wider;
    else
      onWarning?.(
        `Shared inputs chain most pairs of ${name} together, so validation has inputs that training has in other pairs, and its scores may flatter. To validate on unseen ones, give --validation.`,
      );
  }
  const isHeldOut = holdOutGroups(groupOfSample, share);
  const val = numbersWhere(sources.length, (line) => isHeldOut[line] === 1);
  if (val.length === 0) {
    throw new TreemillError(
      areRows
        ? `All rows of ${name} have the same input, or nearly, so none can be kept for validation.`
        : "All samples come from one source file, so none can be kept for validation. Mine more files.",
    );
  }

  const isCopy = areRows ? [] : markCopies(isHeldOut, val.length, comparisons);
  const train = numbersWhere(sources.length, (line) => !isHeldOut[line] && !isCopy[line]);
  const lost = sources.length - val.length - train.length;
  if (lost > train.length && train.length < ((1 - share) * (train.length + val.length)) / 2) {
    throw new TreemillError(
      `The files of ${name} share too much code for a validation share: without the ${grouped(lost)} copies of validation samples, training has ${plural(train.length, "sample")}. Mine it with --deduplicate near.`,
    );
  }
  if (lost > 0)
    onWarning?.(`Samples that are left out of training, as copies of validation samples: ${grouped(lost)}.`);
  return { train: { file, lines: train }, val: { file, lines: val } };
}

function sizesOf(groupOfSample: Int32Array): Int32Array {
  const sizes = new Int32Array(groupOfSample.length);
  for (const group of groupOfSample) sizes[group]++;
  return sizes;
}

// Among fewer, any model finds the clones.
const LEAST_VALIDATION_CLASSES = 4;

/** A class stays whole if its share would be under two samples, since a sample that is alone has no clone to find. */
function joinSmallClasses(groups: CopyGroups, sources: Int32Array, classes: Int32Array, share: number): void {
  const [sizes, firsts] = [sizesOf(classes), new Map<number, number>()];
  for (const [at, own] of classes.entries()) {
    if (sizes[own] * share >= 2 || sizes[own] * LEAST_VALIDATION_CLASSES > share * classes.length) continue;
    groups.join(firsts.get(own) ?? sources[at], sources[at]);
    firsts.set(own, sources[at]);
  }
}

/** Whether half of the samples are in groups that could be held out. Fewer would be unlike the rest. */
function areMostlySmall(groupOfSample: Int32Array, share: number): boolean {
  const [sizes, limit] = [sizesOf(groupOfSample), Math.min(2 * share, 0.5) * groupOfSample.length];
  return 2 * groupOfSample.filter((group) => sizes[group] <= limit).length >= groupOfSample.length;
}

/** Takes groups in a random order until they make up the share. A group that alone is twice the share stays in training. */
function holdOutGroups(groupOfSample: Int32Array, share: number): Uint8Array {
  const sizes = sizesOf(groupOfSample);
  const [wanted, isChosen] = [share * groupOfSample.length, new Uint8Array(sizes.length)];
  const order = new Random(0).shuffle(numbersWhere(sizes.length, (group) => sizes[group] > 0));
  const limit = Math.max(
    2 * wanted,
    order.reduce((least, group) => Math.min(least, sizes[group]), Infinity),
  );
  const fitting = order.filter((group) => sizes[group] <= limit);
  let heldOut = 0;
  for (const group of fitting.subarray(fitting.length === order.length ? 1 : 0)) {
    if (heldOut >= wanted) break;
    isChosen[group] = 1;
    heldOut += sizes[group];
  }
  return new Uint8Array(groupOfSample.length).map((_, sample) => isChosen[groupOfSample[sample]]);
}

function markCopies(isHeldOut: Uint8Array, heldOut: number, comparisons: readonly SampleComparison[]): Uint8Array {
  const heldOutFirst = sortedByKey(Int32Array.from(isHeldOut.keys()), (line) => 1 - isHeldOut[line]);
  const isCopy = new Uint8Array(isHeldOut.length);
  for (const { sketches, near } of comparisons) {
    const { original } = findCopiesOfHeldOut(pickSketches(sketches, heldOutFirst), near, heldOut);
    original.forEach((own, at) => (isCopy[heldOutFirst[at]] ||= Number(own !== KEPT)));
  }
  return isCopy;
}
