import { NEWLINE, ByteWriter } from "../core/bytes.js";
import { count } from "../core/counting.js";
import { SkipError, TreemillError } from "../core/errors.js";
import { emptyCounts, type Counts } from "../dataset/manifest.js";
import { metadataOf, PARTLY_PARSED, asSkipped, type Skipped } from "../dataset/metadata.js";
import type { Sample } from "../dataset/sample.js";
import type { Chunk, Encoder } from "../dataset/storage.js";
import type { Source } from "../inputs/source.js";
import { escapeLabel } from "../tree/escape.js";
import { countOutcome, WRITTEN, type CountsByClass } from "./class-counter.js";
import type { CodeFragment } from "./fragments.js";
import type { ParsedFile } from "./parsed-file.js";
import type { Fingerprints } from "./resume/fingerprints.js";
import { countSample, emptyStats, type SampleStats } from "./sample-stats.js";
import { Sampler, type SamplerSetup } from "./sampler.js";
import { SampleIndexer, type SampleIndex } from "./split/sample-index.js";
import { stepFailure } from "./steps.js";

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
  private readonly index?: SampleIndexer;
  private readonly encoders: readonly Encoder<unknown>[];
  private readonly ends: readonly number[][];

  constructor(
    private readonly setup: SamplerSetup,
    private readonly metadata: ByteWriter,
    private readonly outputs: readonly ByteWriter[],
    measuresTrees: boolean,
  ) {
    const { seed, limits, deduplicate, split } = setup.settings;
    const context = { seed, maxPathContexts: limits.maxPathContexts };
    this.encoders = Array.from(setup.steps.storages, ({ step, options }) => step.encoder(options, context));
    this.ends = Array.from(outputs, () => []);
    if (measuresTrees || deduplicate || split) this.index = new SampleIndexer(setup.settings, measuresTrees);
  }

  skipFile(source: Source, error: unknown): void {
    const skipped = asSkipped(error, source.path);
    if (skipped.reason === "syntax error") this.failIfAsked(source.path, skipped.message);
    this.counts.files.found++;
    count(this.counts.files.skipped, skipped.reason);
    this.countClass(source, skipped.reason);
    this.skipped.push(skipped);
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

    for (const fragment of fragments) this.countClass(source, this.addFragment(source, parsed, sampler, fragment));
  }

  finish(): Omit<MinedBatch, "parser" | "fingerprints"> {
    const chunks = this.encoders.map((encoder, at) => ({
      bytes: this.outputs[at].drain(),
      ends: this.ends[at],
      dictionary: encoder.dictionary?.(),
    }));
    const { skipped, counts, classes, stats, index } = this;
    const sampleIndex = index?.finish(classes.size > 0);
    return { chunks, metadata: this.metadata.drain(), skipped, counts, classes, stats, sampleIndex };
  }

  /** Returns WRITTEN, or the reason why it was not. */
  private addFragment({ path }: Source, parsed: ParsedFile, sampler: Sampler, fragment: CodeFragment): string {
    const { samples } = this.counts;
    samples.found++;
    try {
      const sample = sampler.sample(fragment);
      if ("drop" in sample) {
        count(samples.dropped, sample.drop);
        this.index?.drop(fragment.id, sample.drop);
        return sample.drop;
      }
      this.store(sample);
      this.index?.add(sample, parsed, fragment.root, this.counts.files.found - 1);
      countSample(this.stats, sample, this.setup.steps.label);
      return WRITTEN;
    } catch (error) {
      const skipped = asSkipped(error, path, fragment.id);
      count(samples.skipped, skipped.reason);
      this.skipped.push(skipped);
      return skipped.reason;
    }
  }

  private countClass(source: Source, outcome: string): void {
    const { step, options } = this.setup.steps.label;
    const label = step.classOf?.(source, options);
    if (label) countOutcome(this.classes, escapeLabel(label), outcome);
  }

  private failIfAsked(path: string, message: string): void {
    if (this.setup.settings.parser.onSyntaxError === "fail") {
      throw new TreemillError(`${path}, ${message}. Fix the file, or set parser.onSyntaxError to skip or keep.`);
    }
  }

  private listAsPartlyParsed({ path }: Source, message: string): void {
    this.failIfAsked(path, message);
    this.counts.files.partlyParsed++;
    this.skipped.push({ path, reason: PARTLY_PARSED, message });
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
