import { existsSync } from "node:fs";
import { count, grouped, type Tally } from "../core/counting.js";
import { SkipError, TreemillError, UsageError } from "../core/errors.js";
import { metadataOf, type Metadata, type Skipped } from "../dataset/metadata.js";
import type { LazySample } from "../dataset/storage.js";
import { findSources, type Source } from "../mine/sources/find-sources.js";
import { noneUnseen, type Unseen } from "../models/blueprint.js";
import type { SavedModel } from "../models/saved/saved-model.js";
import { languagesFor } from "../parsers/registry.js";

/** A sample for a model, and where it is from. */
export interface Item {
  readonly sample: LazySample;
  readonly metadata: Metadata;
  /** The source file's absolute path. A sample from a dataset has none. */
  readonly file?: string;
}

/** Accounts for all that was found. */
export interface SourceReport {
  files: number;
  samples: number;
  /** What the label or a filter left out, by its name. */
  readonly dropped: Tally;
  readonly skipped: Tally;
  readonly unseen: Unseen;
}

export interface SourceOptions {
  /**
   * Gives the very samples that a dataset of this source would hold: the config's filters apply, and a cap draws
   * contexts by a sample's id. By default every function gets an answer, which depends on its code alone.
   */
  readonly asMined?: boolean;
  /** Called with each file or function that cannot be mined. */
  readonly onSkipped?: (skipped: Skipped) => void;
  /** Called after the last sample. */
  readonly onReport?: (report: SourceReport) => void;
}

const SAMPLES_AT_ONCE = 64;

/** Mines files and folders as the model's training data was mined. Throws if no sample comes out. */
export async function* sourceSamples(
  model: SavedModel,
  paths: readonly string[],
  options: SourceOptions,
  choose = (files: readonly Source[]) => files,
): AsyncGenerator<Item> {
  const absent = paths.find((path) => !existsSync(path));
  if (absent !== undefined) throw new UsageError(`There is no file or folder ${absent}.`);
  const reader = await model.sourceReader();
  const { settings, miner } = reader;
  const languages = languagesFor(settings.parser).filter(({ name }) => name === model.card.language);
  const sources = findSources(paths, languages, settings.limits.maxFileBytes);
  if (sources.files.length + sources.skipped.length === 0) {
    const extensions = languages.flatMap((language) => language.extensions).join(", ");
    throw new TreemillError(`There is no source file in ${paths.join(", ")}. This model reads ${extensions}.`);
  }

  const files = choose(sources.files);
  const report: SourceReport = {
    files: files.length,
    samples: 0,
    dropped: {},
    skipped: {},
    unseen: noneUnseen(),
  };
  const skip = (skipped: Skipped): void => {
    count(report.skipped, skipped.reason);
    options.onSkipped?.(skipped);
  };
  sources.skipped.forEach(skip);
  for (const source of files) {
    for (const mined of await miner.mineFile(source, options.asMined ?? false)) {
      if ("drop" in mined) count(report.dropped, mined.drop);
      else if ("skipped" in mined) skip(mined.skipped);
      else {
        let sample: LazySample;
        try {
          sample = options.asMined ? reader.asMined(mined.sample) : reader.read(mined.sample);
        } catch (error) {
          if (!(error instanceof SkipError)) throw error;
          skip({ path: source.path, id: mined.sample.id, reason: error.reason, message: error.message });
          continue;
        }
        report.samples++;
        model.blueprint.countUnseen(sample, report.unseen);
        yield { sample, metadata: metadataOf(mined.sample), file: source.file };
      }
    }
  }
  if (report.samples === 0) {
    const reasons = Object.entries({ ...report.dropped, ...report.skipped }).map(([why, n]) => `${why}: ${grouped(n)}`);
    const detail = reasons.length > 0 ? ` (${reasons.join(", ")})` : "";
    throw new TreemillError(`No ${model.card.unit} in ${paths.join(", ")} could be given to the model${detail}.`);
  }
  options.onReport?.(report);
}

/** Asks a model in batches, and yields each item with its answer. */
export async function* answerEach<Answer>(
  items: AsyncIterable<Item>,
  ask: (samples: LazySample[]) => Promise<Answer[]>,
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
