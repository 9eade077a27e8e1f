import { TreemillError } from "../core/errors.js";
import type { StepConfig } from "../core/step.js";
import { fingerprintOfSample } from "../dataset/metadata.js";
import { functionName } from "../mine/labels/registry.js";
import { loadSettings } from "../mine/settings/load.js";
import { SourceReader } from "../models/source-reader.js";
import type { Surroundings } from "../parsers/mentions/owners.js";
import type { DataOptions, ModelTraits, PreparedInput } from "./example.js";

/** Turns code into what a model reads: a mined sample, or text in which the label is hidden. */
export class InputMiner {
  private constructor(
    /** Finds the samples of source. */
    readonly reader: SourceReader,
    /** Prepares one text. Without it, text goes to the model as it is. */
    private readonly textReader: SourceReader | undefined,
  ) {}

  static async open(
    { reads }: ModelTraits,
    label: StepConfig | undefined,
    language: string | undefined,
    { mining: overrides = [], ...notices }: DataOptions,
  ): Promise<InputMiner> {
    if (reads?.samples) {
      const reader = await SourceReader.forSamples(reads.samples, overrides, notices);
      return new InputMiner(reader, reader);
    }
    // With a label, the samples are those of a default run of `mine`, without comments, which often give the label away.
    // Without one, every function is wanted.
    const settings = await loadSettings(undefined, [
      { key: "label", value: { ...(label ?? { name: functionName.name, constructors: true }) }, origin: "--label" },
      {
        key: "parser",
        value: { onSyntaxError: label ? null : "keep", languages: language && [language] },
      },
      ...overrides,
    ]);
    const reader = SourceReader.forText(settings, label !== undefined, notices);
    // A model that reads text can answer for broken code or a constructor, whose label must be hidden all the same.
    const parser = { ...settings.parser, onSyntaxError: "keep" as const };
    const lenient = { ...settings, parser, label: { ...settings.label, constructors: true } };
    return new InputMiner(reader, label && SourceReader.forText(lenient, true, notices));
  }

  async inputFor(text: string, language: string, surroundings?: Surroundings): Promise<PreparedInput> {
    const { textReader } = this;
    if (!textReader) return { input: text };
    try {
      const sample = await textReader.mineText(text, language, "It", surroundings);
      const { label } = (await textReader.miner(language)).steps;
      if (label.step.unit === "function" && !sample.function && sample.hasSyntaxError)
        return { problem: "It does not parse as a function, so its label cannot be hidden." };
      return { input: textReader.inputOf(sample, false), fingerprint: fingerprintOfSample(sample) };
    } catch (error) {
      if (!(error instanceof TreemillError)) throw error;
      return { problem: error.message };
    }
  }

  async close(): Promise<void> {
    for (const reader of new Set([this.reader, this.textReader])) await reader?.close();
  }
}
