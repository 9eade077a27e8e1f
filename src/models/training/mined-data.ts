import { TreemillError } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import { indexLines } from "../../dataset/line-file.js";
import { locatePart, openDataset, readMetadata, type LocatedPart } from "../../dataset/open-dataset.js";
import type { Holdout } from "../../dataset/sample.js";
import type { TrainingConfig } from "../config.js";
import { chooseLanguage, chooseStorage, filledHoldouts, lacksHoldout } from "../fitting-data.js";
import { kindOf } from "../registry.js";
import { everyLine, splitSamples, type SampleSet, type TrainingData } from "./training-data.js";

export async function openMinedData(
  folder: string,
  config: TrainingConfig,
  onWarning?: (message: string) => void,
): Promise<TrainingData> {
  const { manifest } = openDataset(folder);
  const storage = chooseStorage(folder, manifest, config.name, kindOf(config).storages);
  const language = chooseLanguage(folder, manifest, config.language);
  const others = Object.keys(manifest.holdouts).filter((name) => name !== language);
  if (config.language === null && others.length > 0)
    onWarning?.(`This trains on ${language}, and not on the few samples in ${others.join(", ")}.`);
  const counts = manifest.holdouts[language];
  const partOf = (holdout: Holdout): LocatedPart => locatePart(folder, manifest, { storage, language, holdout });
  const open = async (holdout: Holdout): Promise<SampleSet> =>
    everyLine({ ...(await indexLines(manifest, partOf(holdout))), reverse: config.reverse === true });
  const missing = (holdout: Holdout, fix: string): TreemillError =>
    new TreemillError(`${lacksHoldout(folder, filledHoldouts(manifest, language), holdout)} ${fix}.`);
  const orShare = "or pass --validation-share 0.1 to validate on a tenth of the samples";

  if (!counts.train && !counts.data)
    throw missing("train", "Put source files in the input's train folder, and mine it again");
  const main = counts.train ? "train" : "data";
  const origin = { manifest, storage: partOf(main).storage, language };
  if (config.validationShare !== null) {
    const all = await open(main);
    return { origin, ...splitSamples(all, await holdOutFiles(partOf(main), all.lines.length, config.validationShare)) };
  }
  if (!kindOf(config).needsValidation && !counts.val) return { origin, ...splitSamples(await open(main), []) };
  if (!counts.train)
    throw missing(
      "train",
      `Mine it with --split auto, or from an input that has train, val and test folders, ${orShare}`,
    );
  if (!counts.val) throw missing("val", `Put source files in the input's val folder and mine it again, ${orShare}`);
  return { origin, train: await open("train"), val: await open("val") };
}

/** The functions of a file resemble each other, so they stay together. Every seed gets the same split. */
async function holdOutFiles(part: LocatedPart, samples: number, share: number): Promise<Uint8Array> {
  const starts: number[] = [];
  let [line, lastPath] = [0, ""];
  for await (const { path } of readMetadata(part)) {
    if (path !== lastPath) starts.push(line);
    [line, lastPath] = [line + 1, path];
  }
  if (starts.length < 2) {
    throw new TreemillError(
      "All samples come from one source file, so none can be kept for validation. Mine more files.",
    );
  }

  const isHeldOut = new Uint8Array(samples);
  let heldOut = 0;
  for (const source of new Random(0).shuffle(Int32Array.from(starts.keys())).subarray(1)) {
    if (heldOut >= share * samples) break;
    const end = starts[source + 1] ?? samples;
    isHeldOut.fill(1, starts[source], end);
    heldOut += end - starts[source];
  }
  return isHeldOut;
}
