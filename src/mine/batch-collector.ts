import { NEWLINE, type ByteWriter } from "../core/bytes.js";
import { count } from "../core/counting.js";
import { SkipError, TreemillError } from "../core/errors.js";
import { emptyCounts, type Counts } from "../dataset/manifest.js";
import { metadataOf, PARTLY_PARSED, type Skipped } from "../dataset/metadata.js";
import type { Sample } from "../dataset/sample.js";
import type { Chunk, Encoder } from "../dataset/storage.js";
import { escapeLabel } from "../tree/escape.js";
import type { CodeFragment } from "./fragments.js";
import { countOutcome, WRITTEN, type CountsByClass } from "./class-counter.js";
import type { ParsedFile } from "./parsed-file.js";
import type { Fingerprints } from "./resume/fingerprints.js";
import type { SampleIndex, SampleIndexBuilder } from "./sample-index.js";
import { Sampler, type SamplerSetup } from "./sampler.js";
import type { Source } from "../inputs/source.js";
import { stepFailure } from "./steps.js";
import { countSample, emptyStats, type SampleStats } from "./sample-stats.js";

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
  readonly classes: CountsByClass;
  readonly stats: SampleStats;
  readonly parser: { readonly name: string; readonly version: string };
  readonly fingerprints: Fingerprints;
  /** Only with deduplication, a split or a study. */
  readonly sampleIndex?: SampleIndex;
}

/** Collects one batch. Every file and fragment that enters is either written or counted under a reason. */
export class BatchCollector {
  private readonly counts = emptyCounts();
  private readonly skipped: Skipped[] = [];
  private readonly classes: CountsByClass = new Map();
  private readonly stats = emptyStats();
  private readonly drops: string[] = [];
  private readonly encoders: readonly Encoder<unknown>[];
  private readonly ends: readonly number[][];

  constructor(
    private readonly setup: SamplerSetup,
    private readonly metadata: ByteWriter,
    private readonly outputs: readonly ByteWriter[],
    private readonly sampleIndex: SampleIndexBuilder | undefined,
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
    const fragments = sampler.fragments();
    // A file without functions is normal, but each row is meant to give a sample.
    if (source.row && fragments.length === 0 && !syntaxError) {
      return this.skipFile(source, new SkipError("no function", "it parses, but holds no function"));
    }
    files.found++;
    if (syntaxError) this.listAsPartlyParsed(source, parsed.encodingErrorIn(0) ?? syntaxError);
    else files.parsed++;

    for (const fragment of fragments) {
      this.countClass(source, this.addFragment(source, sampler, fragment));
    }
  }

  finish(): Omit<MinedBatch, "parser" | "fingerprints"> {
    for (const reason of this.drops) count(this.counts.samples.dropped, reason);
    const chunks = this.encoders.map((encoder, at) => ({
      bytes: this.outputs[at].drain(),
      ends: this.ends[at],
      dictionary: encoder.dictionary?.(),
    }));
    const { skipped, counts, classes, stats } = this;
    return {
      chunks,
      metadata: this.metadata.drain(),
      skipped,
      counts,
      classes,
      stats,
      sampleIndex: this.sampleIndex?.finish(classes.size > 0),
    };
  }

  /** Returns WRITTEN, or the reason why it was not. */
  private addFragment({ path }: Source, sampler: Sampler, fragment: CodeFragment): string {
    const { samples, files } = this.counts;
    samples.found++;
    try {
      const sample = sampler.sample(fragment);
      if ("drop" in sample) {
        this.drops.push(sample.drop);
        this.sampleIndex?.drop(fragment.id, sample.drop);
        return sample.drop;
      }
      this.store(sample);
      this.sampleIndex?.add(sample, files.found - 1, (out, kind) => sampler.writeSketch(fragment, out, kind));
      countSample(this.stats, sample, this.setup.steps.label);
      return WRITTEN;
    } catch (error) {
      if (!(error instanceof SkipError)) throw error;
      count(samples.skipped, error.reason);
      this.skipped.push({ path, id: fragment.id, reason: error.reason, message: error.message });
      return error.reason;
    }
  }

  private countClass(source: Source, outcome: string): void {
    const { step, options } = this.setup.steps.label;
    const label = step.classOf?.(source, options);
    if (label) countOutcome(this.classes, escapeLabel(label), outcome);
  }

  private failIfAsked(path: string, problem: string): void {
    if (this.setup.settings.parser.onSyntaxError === "fail") {
      throw new TreemillError(`${path}, ${problem}. Fix the file, or set parser.onSyntaxError to skip or keep.`);
    }
  }

  private listAsPartlyParsed({ path }: Source, problem: string): void {
    this.failIfAsked(path, problem);
    this.counts.files.partlyParsed++;
    this.skipped.push({ path, reason: PARTLY_PARSED, message: problem });
  }

  /** Writes to every storage or to none, so that line N is the same sample in all of them. */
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
