import { SkipError } from "../core/errors.js";
import type { Skipped } from "../dataset/metadata.js";
import type { Origin, Sample } from "../dataset/sample.js";
import type { Parser } from "../parsers/parser.js";
import { openParser, type Notices } from "../parsers/registry.js";
import { TokenTable } from "../tree/token-table.js";
import type { Settings } from "./config/types.js";
import { parseFile, parseSource, type ParsedFile } from "./parsed-file.js";
import { Sampler, type Dropped } from "./sampler.js";
import { loadSteps, type Steps } from "./steps.js";

/** What became of a function or a file. */
export type Mined = { readonly sample: Sample } | { readonly skipped: Skipped } | Dropped;

/** Makes samples as a run of `mine` would, but on this thread and with nothing stored. */
export class SampleMiner {
  private constructor(
    private readonly settings: Settings,
    private readonly steps: Steps,
    private readonly language: string,
    private readonly parser: Parser,
  ) {}

  /** Close it when done. */
  static async open(settings: Settings, language: string, notices: Notices): Promise<SampleMiner> {
    const steps = await loadSteps(settings);
    const parser = await openParser(settings.parser.name, language, settings.parser, notices);
    return new SampleMiner(settings, steps, language, parser);
  }

  get parserVersion(): string {
    return this.parser.version;
  }

  mineFile(source: Origin & { readonly file: string }, withFilters: boolean): Promise<Mined[]> {
    return this.mine(source, parseFile(source.file, this.parser, this.settings), withFilters);
  }

  mineText(code: string): Promise<Mined[]> {
    const text = code.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
    const source = { file: "code", path: "code", project: null, language: this.language };
    return this.mine(source, parseSource({ text, hasBadBytes: false }, this.parser, this.settings), false);
  }

  close(): Promise<void> {
    return this.parser.close();
  }

  private async mine(
    source: Origin & { readonly file: string },
    parsing: Promise<ParsedFile>,
    withFilters: boolean,
  ): Promise<Mined[]> {
    const { settings } = this;
    const { path } = source;
    const skip = (error: unknown, id?: string): Mined => {
      if (!(error instanceof SkipError)) throw error;
      return { skipped: { path, id, reason: error.reason, message: error.message } };
    };
    let parsed: ParsedFile;
    try {
      parsed = await parsing;
    } catch (error) {
      return [skip(error)];
    }
    const steps = withFilters ? this.steps : { ...this.steps, filters: [] };
    const sampler = new Sampler({ settings, steps, tokens: new TokenTable(settings.normalization) }, source, parsed);
    const results = sampler.candidates().map((candidate): Mined => {
      try {
        const sample = sampler.sample(candidate);
        return "drop" in sample ? sample : { sample };
      } catch (error) {
        return skip(error, candidate.id);
      }
    });
    const message = parsed.syntaxErrorIn(0);
    return message ? [{ skipped: { path, reason: "partly parsed", message } }, ...results] : results;
  }
}
