import { count, grouped, type Counter } from "../core/counting.js";
import { SkipError, TreemillError, UsageError } from "../core/errors.js";
import { metadataOf, type Metadata, type Skipped } from "../dataset/metadata.js";
import type { Holdout } from "../dataset/sample.js";
import type { DecodedSample } from "../dataset/storage.js";
import type { Input } from "../inputs/input.js";
import { readingOptions } from "../mine/open-inputs.js";
import { languagesFor } from "../mine/parser-choice.js";
import { Inputs } from "../inputs/inputs.js";
import { pathOf } from "../inputs/input.js";
import { expandInput } from "../inputs/named-inputs.js";
import type { SourceNoun } from "../inputs/source.js";
import { noneUnseen, type Unseen } from "../models/unseen.js";
import { readsText } from "../models/saved/model-files.js";
import type { SavedModel } from "../models/saved/saved-model.js";
import { textSamples } from "./text-samples.js";

/** A sample for a model, and where it is from. */
export interface Item {
  readonly sample: DecodedSample;
  readonly metadata: Metadata;
  /** The source file's absolute path. A sample from a dataset has none. */
  readonly file?: string;
  /** For a line or a row that is taken as it is. */
  readonly input?: string;
}

/** Accounts for all that was found. */
export interface SourceReport {
  files: number;
  /** What `files` counts. */
  readonly noun: SourceNoun;
  samples: number;
  /** What the label or a filter left out, by its name. */
  readonly dropped: Counter;
  readonly skipped: Counter;
  readonly unseen: Unseen;
}

export interface SourceOptions {
  /**
   * Gives the very samples that a dataset of this source would hold: the config's filters apply, and a cap draws
   * contexts by a sample's id; but nothing is split or deduplicated. By default every function gets an answer, which depends on its code alone.
   */
  readonly asMined?: boolean;
  /** Called with each file or function that cannot be mined. */
  readonly onSkipped?: (skipped: Skipped) => void;
  /** Called after the last sample. */
  readonly onReport?: (report: SourceReport) => void;
}

const SAMPLES_AT_ONCE = 64;

/** Mines inputs as the model's training data was mined, unless it reads text. Throws if no sample comes out. */
export async function* sourceSamples(
  model: SavedModel,
  given: readonly Input[],
  options: SourceOptions,
  choose = (present: readonly Holdout[]) => present,
): AsyncGenerator<Item, void> {
  const paths = given.map(pathOf);
  const { card } = model;
  if (card.unit === "pair" || readsText(card)) return yield* textSamples(model, paths, options);
  const absent = paths.find((path) => expandInput(path).length === 0);
  if (absent !== undefined) throw new UsageError(`There is no file or folder ${absent}.`);
  const reader = await model.sourceReader();
  const { settings, miner } = reader;
  const languages = languagesFor(settings).filter(({ name }) => name === card.language);
  const reading = readingOptions(settings, miner.steps, languages);
  const inputs = await Inputs.open(given, {
    ...reading,
    columns: {},
    columnHints: reading.columns,
    needsLabels: options.asMined && reading.needsLabels,
    poolsHoldouts: !options.asMined,
  });
  const reads = `This model reads ${languages.flatMap((language) => language.extensions).join(", ")}.`;
  if (inputs.isEmpty) throw new TreemillError(`There is no source file in ${paths.join(", ")}. ${reads}`);

  const report: SourceReport = {
    files: 0,
    noun: inputs.noun,
    samples: 0,
    dropped: {},
    skipped: {},
    unseen: noneUnseen(),
  };
  const skip = (skipped: Skipped): void => {
    count(report.skipped, skipped.reason);
    options.onSkipped?.(skipped);
  };
  const { skipped } = inputs.leftovers;
  skipped.splice(0).forEach(skip);
  const namedFiles = new Set(inputs.named.map(({ path }) => path));
  const holdouts = choose(inputs.holdouts);
  for await (const source of inputs.sources(holdouts)) {
    report.files++;
    for (const mined of await miner.mine(
      source,
      options.asMined ?? false,
      source.row !== undefined || namedFiles.has(source.file),
    )) {
      if ("drop" in mined) count(report.dropped, mined.drop);
      else if ("skipped" in mined) skip(mined.skipped);
      else {
        let sample: DecodedSample;
        try {
          sample = options.asMined ? reader.asMined(mined.sample) : reader.read(mined.sample);
        } catch (error) {
          if (!(error instanceof SkipError)) throw error;
          skip({ path: source.path, id: mined.sample.id, reason: error.reason, message: error.message });
          continue;
        }
        report.samples++;
        model.countUnseen(sample, report.unseen);
        yield { sample, metadata: metadataOf(mined.sample), file: source.file };
      }
    }
  }
  skipped.forEach(skip);
  const { otherFiles } = inputs.leftovers;
  if (inputs.noun === "row" && otherFiles > 0) count(report.dropped, "in another language", otherFiles);
  if (report.files + skipped.length === 0 && holdouts.length < inputs.holdouts.length) {
    throw new TreemillError(
      `${paths.join(", ")} has nothing in the holdout "${holdouts.join()}". Name another with --holdout.`,
    );
  }
  if (report.samples === 0) {
    const reasons = Object.entries({ ...report.dropped, ...report.skipped }).map(([why, n]) => `${why}: ${grouped(n)}`);
    const detail = reasons.length > 0 ? ` (${reasons.join(", ")})` : "";
    const hint = inputs.tables > 0 ? ` ${reads} Any other file is taken for a table, or for a snippet a line.` : "";
    throw new TreemillError(`No ${card.unit} in ${paths.join(", ")} could be given to the model${detail}.${hint}`);
  }
  options.onReport?.(report);
}

/** Asks a model in batches, and yields each item with its answer. */
export async function* answerEach<Answer>(
  items: AsyncIterable<Item> | Iterable<Item>,
  ask: (samples: DecodedSample[]) => Promise<Answer[]>,
): AsyncGenerator<[Item, Answer]> {
  let batch: Item[] = [];
  const flush = async (): Promise<[Item, Answer][]> => {
    const asked = batch;
    batch = [];
    return (await ask(asked.map(({ sample }) => sample))).map((answer, at) => [asked[at], answer]);
  };
  for await (const item of items) if (batch.push(item) === SAMPLES_AT_ONCE) yield* await flush();
  yield* await flush();
}
