import { join } from "node:path";
import { messageOf, TreemillError, UsageError } from "../../core/errors.js";
import { asStored } from "../../dataset/as-stored.js";
import type { Sample } from "../../dataset/sample.js";
import type { DecodedSample } from "../../dataset/storage.js";
import type { Override } from "../../config/overrides.js";
import { overrideSettings } from "../../mine/settings/load.js";
import { SampleMiner } from "../../mine/sample-miner.js";
import type { Notices } from "../../languages/parsers.js";
import { miningMismatch, type Mining } from "./mining-match.js";
import { MODEL_FILES, type MinedCard } from "./model-files.js";

export interface ReaderOptions extends Notices {
  /** Changes to the model's mining config, such as another `encoding`. */
  readonly mining?: readonly Override[];
}

/** Turns plain source into what a model reads, by the config that its dataset was mined with. */
export class SourceReader {
  private constructor(
    readonly settings: Mining,
    readonly miner: SampleMiner,
    private readonly unit: string,
  ) {}

  /** Close its miner when done. */
  static async open(folder: string, card: MinedCard, options: ReaderOptions): Promise<SourceReader> {
    const settings = (await overrideSettings(card.mining, options.mining ?? [], join(folder, MODEL_FILES.card)).catch(
      (error: unknown) => {
        if (!messageOf(error).includes(MODEL_FILES.card)) throw error;
        throw new UsageError(`${messageOf(error)}\nThat is the model's mining config, whose keys --set can change.`);
      },
    )) as Mining;
    const { name } = card.mining.storage;
    if (settings.storage.name !== name)
      throw new UsageError(`The model reads the storage "${name}", which cannot change.`);
    const miner = await SampleMiner.open(settings, card.language, options, card.unit);
    const mismatch = miningMismatch(card, settings, miner.parserVersion, "The source");
    if (mismatch) options.onWarning?.(mismatch);
    return new SourceReader(settings, miner, card.unit);
  }

  /** Just as a dataset would hold it. Throws a SkipError for a sample that has too many paths. */
  asMined(sample: Sample): DecodedSample {
    const { storage, seed, limits } = this.settings;
    return asStored(sample, storage, { seed, maxPathContexts: limits.maxPathContexts });
  }

  /**
   * Mining draws a capped sample's contexts by its id, and skips one that has too many. Here the code alone decides
   * the draw, wherever it lies, and the limit is a cap.
   */
  read(sample: Sample): DecodedSample {
    const { storage, seed, limits } = this.settings;
    const maxPathContextsPerEntity = storage.maxPathContextsPerEntity ?? limits.maxPathContexts;
    return asStored({ ...sample, id: "" }, { ...storage, maxPathContextsPerEntity }, { seed, maxPathContexts: null });
  }

  /** The first sample of a text. */
  async mineText(code: string, subject: string): Promise<Sample> {
    const results = await this.miner.mineText(code);
    const first =
      results.find((result) => "sample" in result || ("skipped" in result && result.skipped.id)) ?? results[0];
    if (first && "sample" in first) return first.sample;
    const problem = first && "skipped" in first ? first.skipped.message : `it has no ${this.unit} to predict`;
    throw new TreemillError(`${subject} cannot be mined: ${problem}.`);
  }
}
