import { TreemillError } from "../../core/errors.js";
import { NameTable } from "../../core/name-table.js";
import type { StepConfig } from "../../core/step.js";
import { indexLines } from "../../dataset/line-file.js";
import { filledLanguages } from "../../dataset/manifest.js";
import { locatePart, openDataset, readMetadata, type LocatedPart } from "../../dataset/open-dataset.js";
import type { Holdout } from "../../dataset/sample.js";
import { parquet } from "../../dataset/storages/parquet.js";
import { tokens } from "../../dataset/storages/tokens.js";
import { NO_NAME } from "../../similarity/versions.js";
import type { TrainingConfig } from "../config.js";
import { isNoLabel } from "../../mine/labels/registry.js";
import { chooseLanguage, chooseStorage, filledHoldouts, lacksHoldout } from "../fitting-data.js";
import { kindOf, storagesOf } from "../registry.js";
import { encodeFingerprints, fingerprintAsNumber } from "../saved/fingerprint-file.js";
import { compareAsStored, compareByFingerprint, compareLabels } from "./comparisons.js";
import type { TrainingEvents } from "./events.js";
import { codeOfParquet } from "./sample-file.js";
import { everyLine, withoutValidation, type SampleSet, type TrainingData } from "./training-data.js";
import { carveValidation, type ShareableSamples } from "./validation-share.js";

export async function openMinedData(
  folder: string,
  config: TrainingConfig,
  events: TrainingEvents,
): Promise<TrainingData> {
  const { manifest } = openDataset(folder);
  if (isNoLabel((manifest.config as { readonly label: StepConfig }).label))
    throw new TreemillError(
      `${folder} was mined with the label "none", so it has no answers to learn. Mine it with another.`,
    );
  const storage = chooseStorage(folder, manifest, config.name, storagesOf(config, manifest.formatVersion));
  const language = chooseLanguage(folder, manifest, config.language);
  const others = filledLanguages(manifest).filter((name) => name !== language);
  if (config.language === null && others.length > 0)
    events.onWarning?.(`This trains on ${language}, and not on the few samples in ${others.join(", ")}.`);
  const counts = manifest.holdouts[language];
  const partOf = (holdout: Holdout): LocatedPart => locatePart(folder, manifest, { storage, language, holdout });
  const isParquet = storage === parquet.name;
  const open = async (holdout: Holdout): Promise<SampleSet> => {
    const file = isParquet
      ? await codeOfParquet(manifest, partOf(holdout), config.validationShare !== null)
      : await indexLines(manifest, partOf(holdout));
    return everyLine({ ...file, reverse: config.reverse === true });
  };
  const missing = (holdout: Holdout, fix: string): TreemillError =>
    new TreemillError(`${lacksHoldout(folder, filledHoldouts(manifest, language), holdout)} ${fix}.`);
  const orShare = "or pass --validation-share 0.1 to validate on a tenth of the samples";

  if (!counts.train && !counts.data)
    throw missing("train", "Put source files in the input's train folder, and mine it again");
  const main = counts.train ? "train" : "data";
  // The model will mine new source as its storage, and only the form of `tokens` has the code.
  const origin = { manifest, storage: isParquet ? { name: tokens.name } : partOf(main).storage, language };
  const { fingerprints, sources, areRows } = await describeSamples(partOf(main), counts[main] as number);
  const dataOf = ({ train, val }: Pick<TrainingData, "train" | "val">): TrainingData => ({
    origin,
    train,
    val,
    fingerprints: fingerprints && encodeFingerprints(fingerprints, train.lines),
  });
  if (config.validationShare !== null) {
    const { file, lines } = await open(main);
    const comparisons = [
      await compareAsStored({ file: { ...file, reverse: false }, lines }, manifest, partOf(main), events),
    ];
    if (fingerprints) comparisons.push(compareByFingerprint(fingerprints));
    if (areRows && (manifest.config as { readonly label: StepConfig }).label.name === "column")
      comparisons.push(...(await compareLabels(comparisons[0].sketches, manifest, partOf(main))));
    const hasClasses = areRows && manifest.labels !== undefined;
    const versions = hasClasses ? await readVersions(partOf(main), lines.length) : undefined;
    // Files of several classes would be chained together.
    const keepsClasses = config.task === "clone-search" && sources.at(-1) === sources.length - 1;
    const cloneClasses = keepsClasses ? await readClasses(partOf(main)) : undefined;
    const samples = { name: folder, file, sources, areRows, comparisons, versions, cloneClasses };
    return dataOf(carveValidation(samples, config.validationShare, events.onWarning));
  }
  if (!kindOf(config).needsValidation && !counts.val) return dataOf(withoutValidation(await open(main)));
  if (!counts.train)
    throw missing(
      "train",
      `Mine it with --split auto, or from an input that has train, val and test folders, ${orShare}`,
    );
  if (!counts.val) throw missing("val", `Put source files in the input's val folder and mine it again, ${orShare}`);
  return dataOf({ train: await open("train"), val: await open("val") });
}

// A row's path is its table's name and its number.
const ROW_PATH = /#\d+$/;

async function describeSamples(
  part: LocatedPart,
  samples: number,
): Promise<Pick<ShareableSamples, "sources" | "areRows"> & { fingerprints?: BigUint64Array }> {
  const sources = new Int32Array(samples);
  let fingerprints: BigUint64Array | undefined;
  let [line, source, lastPath, areRows] = [0, -1, "", true];
  for await (const { path, fingerprint } of readMetadata(part)) {
    if (path !== lastPath) source++;
    if (fingerprint) (fingerprints ??= new BigUint64Array(samples))[line] = fingerprintAsNumber(fingerprint);
    sources[line++] = source;
    lastPath = path;
    areRows &&= ROW_PATH.test(path);
  }
  return { fingerprints, sources, areRows };
}

async function readClasses(part: LocatedPart): Promise<Int32Array> {
  const [classes, keys] = [[] as number[], new NameTable()];
  for await (const { label } of readMetadata(part)) classes.push(keys.intern(label));
  return Int32Array.from(classes);
}

/** Under a label of classes, each row is one sample. */
async function readVersions(part: LocatedPart, rows: number): Promise<ShareableSamples["versions"]> {
  const [names, classes, keys] = [new Int32Array(rows), new Int32Array(rows), new NameTable()];
  let row = 0;
  for await (const { name, label } of readMetadata(part)) {
    names[row] = name ? keys.intern(name) : NO_NAME;
    classes[row++] = keys.intern(label);
  }
  return { names, classes };
}
