import { NEWLINE, type ByteWriter } from "../core/bytes.js";
import { count } from "../core/counting.js";
import { SkipError, TreemillError } from "../core/errors.js";
import { emptyCounts, type Counts } from "../dataset/manifest.js";
import { metadataOf, type Skipped } from "../dataset/metadata.js";
import type { Sample } from "../dataset/sample.js";
import type { Chunk, Encoder } from "../dataset/storage.js";
import { escapeLabel } from "../tree/escape.js";
import type { Candidate } from "./candidates.js";
import { countFate, WRITTEN, type ClassFates } from "./class-tally.js";
import type { ParsedFile } from "./parsed-file.js";
import type { Stamps } from "./resume/stamps.js";
import type { Roll, RollKeeper } from "./roll.js";
import { Sampler, type SamplerSetup } from "./sampler.js";
import type { Source } from "../inputs/source.js";
import { stepFailure } from "./steps.js";
import { countTraits, noTraits, type Traits } from "./traits.js";

/** Some samples of one language, encoded. */
export interface Encoded {
  /** One for each storage. */
  readonly chunks: readonly Chunk[];
  /** The lines of metadata.jsonl. */
  readonly metadata: Uint8Array;
}

export interface MinedBatch extends Encoded {
  readonly skipped: readonly Skipped[];
  readonly counts: Counts;
  readonly classes: ClassFates;
  readonly traits: Traits;
  readonly parser: { readonly name: string; readonly version: string };
  readonly stamps: Stamps;
  /** Where something needs the whole corpus. */
  readonly roll?: Roll;
}

/** Collects one batch. Every file and candidate that enters is either written or counted under a reason. */
export class BatchLedger {
  private readonly counts = emptyCounts();
  private readonly skipped: Skipped[] = [];
  private readonly classes: ClassFates = new Map();
  private readonly traits = noTraits();
  private readonly drops: string[] = [];
  private readonly encoders: readonly Encoder<unknown>[];
  private readonly ends: readonly number[][];

  constructor(
    private readonly setup: SamplerSetup,
    private readonly metadata: ByteWriter,
    private readonly outputs: readonly ByteWriter[],
    private readonly roll: RollKeeper | undefined,
  ) {
    const { seed, limits } = setup.settings;
    const context = { seed, maxPathContexts: limits.maxPathContexts };
    this.encoders = Array.from(setup.steps.storages, ({ step, options }) => step.encoder(options, context));
    this.ends = Array.from(outputs, () => []);
  }

  skipFile(source: Source, error: unknown): void {
    const { path } = source;
    if (!(error instanceof SkipError)) throw error;
    if (error.reason === "syntax error") this.failIfAsked(path, error.message);
    this.counts.files.found++;
    count(this.counts.files.skipped, error.reason);
    this.countClass(source, error.reason);
    this.skipped.push({ path, reason: error.reason, message: error.message });
  }

  addFile(source: Source, parsed: ParsedFile): void {
    const { files } = this.counts;
    const syntaxError = parsed.syntaxErrorIn(0);
    const sampler = new Sampler(this.setup, source, parsed);
    const candidates = sampler.candidates();
    // Many a file has none, but a row was meant to give a sample.
    if (source.row && candidates.length === 0 && !syntaxError) {
      return this.skipFile(source, new SkipError("no function", "it parses, but holds no function"));
    }
    files.found++;
    if (syntaxError) this.listAsPartlyParsed(source, parsed.encodingErrorIn(0) ?? syntaxError);
    else files.parsed++;

    for (const candidate of candidates) {
      this.countClass(source, this.addCandidate(source, sampler, candidate));
    }
  }

  finish(): Omit<MinedBatch, "parser" | "stamps"> {
    for (const reason of this.drops) count(this.counts.samples.dropped, reason);
    const chunks = this.encoders.map((encoder, at) => ({
      bytes: this.outputs[at].drain(),
      ends: this.ends[at],
      dictionary: encoder.dictionary?.(),
    }));
    const { skipped, counts, classes, traits } = this;
    return {
      chunks,
      metadata: this.metadata.drain(),
      skipped,
      counts,
      classes,
      traits,
      roll: this.roll?.finish(classes.size > 0),
    };
  }

  /** Returns what became of it. */
  private addCandidate({ path }: Source, sampler: Sampler, candidate: Candidate): string {
    const { samples, files } = this.counts;
    samples.found++;
    try {
      const sample = sampler.sample(candidate);
      if ("drop" in sample) {
        this.drops.push(sample.drop);
        this.roll?.drop(candidate.id, sample.drop);
        return sample.drop;
      }
      this.store(sample);
      this.roll?.enrol(sample, files.found - 1, (out, kind) => sampler.writeSketch(candidate, out, kind));
      countTraits(this.traits, sample, this.setup.steps.label);
      return WRITTEN;
    } catch (error) {
      if (!(error instanceof SkipError)) throw error;
      count(samples.skipped, error.reason);
      this.skipped.push({ path, id: candidate.id, reason: error.reason, message: error.message });
      return error.reason;
    }
  }

  private countClass(source: Source, fate: string): void {
    const { step, options } = this.setup.steps.label;
    const label = step.classOf?.(source, options);
    if (label) countFate(this.classes, escapeLabel(label), fate);
  }

  private failIfAsked(path: string, problem: string): void {
    if (this.setup.settings.parser.onSyntaxError === "fail") {
      throw new TreemillError(`${path}, ${problem}. Mend the file, or set parser.onSyntaxError to skip or keep.`);
    }
  }

  private listAsPartlyParsed({ path }: Source, problem: string): void {
    this.failIfAsked(path, problem);
    this.counts.files.partlyParsed++;
    this.skipped.push({ path, reason: "partly parsed", message: problem });
  }

  /** Into every storage or into none, so that line N is the same sample in all of them. */
  private store(sample: Sample): void {
    const { encoders, outputs, ends } = this;
    for (let at = 0; at < encoders.length; at++) {
      try {
        encoders[at].encode(sample, outputs[at]);
      } catch (error) {
        outputs.forEach((output, storage) => (output.length = ends[storage].at(-1) ?? 0));
        throw stepFailure(this.setup.steps.storages[at].step, sample.id, error);
      }
    }
    for (let at = 0; at < encoders.length; at++) ends[at].push(outputs[at].length);
    this.metadata.text(JSON.stringify(metadataOf(sample)));
    this.metadata.byte(NEWLINE);
    this.counts.samples.written++;
  }
}
