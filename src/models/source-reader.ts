import type { Override } from "../config/overrides.js";
import { messageOf, TreemillError, UsageError } from "../core/errors.js";
import { MINING_REVISION } from "../dataset/manifest.js";
import type { Sample } from "../dataset/sample.js";
import type { SampleForm } from "../dataset/storage.js";
import { formOf } from "../dataset/storages/registry.js";
import { sampleCode } from "../dataset/code/sample-code.js";
import type { Language } from "../languages/language.js";
import type { Notices } from "../languages/parsers.js";
import { languagesFor } from "../mine/parser-choice.js";
import { SampleMiner } from "../mine/sample-miner.js";
import { overrideSettings } from "../mine/settings/load.js";
import type { Settings } from "../mine/settings/types.js";
import type { Surroundings } from "../parsers/mentions/owners.js";
import type { MinedInput, ModelInput } from "./model.js";
import { miningMismatch } from "./saved/mining-match.js";

const OWN_CONFIG = "the model's mining config";

/** Mines source code into a model's inputs. A language's parser starts at its first use. Close it when done. */
export class SourceReader {
  private readonly miners = new Map<string, Promise<SampleMiner>>();

  private constructor(
    readonly settings: Settings,
    readonly languages: readonly Language[],
    /** With `asMined`, it throws a SkipError for a sample that mining would skip. */
    readonly inputOf: (sample: Sample, asMined: boolean) => ModelInput,
    private readonly notices: Notices,
    private readonly unit?: MinedInput["unit"],
  ) {}

  /** For a model that reads mined samples: by the config of its training data, with the overrides. */
  static async forSamples(
    trained: MinedInput,
    overrides: readonly Override[],
    notices: Notices,
  ): Promise<SourceReader> {
    // A model that was stored before `tokens` had this option read no more delimiters than its trees kept.
    const stored = trained.mining.storage;
    const mining =
      stored.name === "tokens" ? { ...trained.mining, storage: { punctuation: "drop", ...stored } } : trained.mining;
    const settings = (await overrideSettings(mining, overrides, OWN_CONFIG).catch((error: unknown) => {
      if (!messageOf(error).includes(OWN_CONFIG)) throw error;
      throw new UsageError(`${messageOf(error)}\nThat config is in model.json, and --set can change its keys.`);
    })) as Settings & MinedInput["mining"];
    const { storage, seed, limits } = settings;
    if (storage.name !== trained.mining.storage.name)
      throw new UsageError(`The model reads the storage "${trained.mining.storage.name}", which cannot change.`);

    // Mining draws a capped sample's contexts by its id, and skips a sample that is past the limit. An answer should
    // depend on the code alone, so here the id is blank and the limit acts as a cap.
    const capped = { ...storage, maxPathContextsPerEntity: storage.maxPathContextsPerEntity ?? limits.maxPathContexts };
    const form = formOf(storage) as SampleForm;
    const inputOf = (sample: Sample, asMined: boolean): ModelInput =>
      asMined
        ? form.of(sample, storage, { seed, maxPathContexts: limits.maxPathContexts })
        : form.of({ ...sample, id: "" }, capped, { seed, maxPathContexts: null });
    const languages = languagesFor(settings).filter(({ name }) => name === trained.language);
    const reader = new SourceReader(settings, languages, inputOf, notices, trained.unit);
    const { parserVersion } = await reader.miner(trained.language);
    const mismatch = miningMismatch(
      trained,
      { mining: settings, parserVersion, miningRevision: MINING_REVISION },
      "The source",
    );
    if (mismatch) notices.onWarning?.(mismatch);
    return reader;
  }

  /** For a model that reads text. With `hidesLabel`, a sample's code hides all that its tree would. */
  static forText(settings: Settings, hidesLabel: boolean, notices: Notices): SourceReader {
    return new SourceReader(settings, languagesFor(settings), hidesLabel ? sampleCode : writtenCode, notices);
  }

  miner(language: string): Promise<SampleMiner> {
    const miner = this.miners.get(language) ?? SampleMiner.open(this.settings, language, this.notices, this.unit);
    this.miners.set(language, miner);
    return miner;
  }

  /** The first sample of a text. `subject` names the text in an error. */
  async mineText(code: string, language: string, subject: string, surroundings?: Surroundings): Promise<Sample> {
    const results = await (await this.miner(language)).mineText(code, surroundings);
    const first =
      results.find((result) => "sample" in result || ("skipped" in result && result.skipped.id)) ?? results[0];
    if (first && "sample" in first) return first.sample;
    const problem =
      first && "skipped" in first ? first.skipped.message : `it has no ${this.unit ?? "function"} to predict`;
    throw new TreemillError(`${subject} cannot be mined: ${problem}.`);
  }

  async close(): Promise<void> {
    for (const opening of this.miners.values()) await (await opening.catch(() => undefined))?.close();
  }
}

/** A sample's source text, with nothing hidden. */
export function writtenCode({ tree: { text, start, end } }: Sample): string {
  // A foreign parser may give no ranges, and then the sample is a whole file.
  return start[0] < end[0] ? text.slice(start[0], end[0]) : text;
}
